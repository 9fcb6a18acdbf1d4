import { LIMITS } from "../../../protocol/limits.ts";

/** Past these the server refuses at once. All are far above real use. */
export const SERVER_LIMITS = {
  openRooms: 256,
  sockets: 1024,
  messageBytes: LIMITS.lineBytes,
  /** Room for the longest notice with every character escaped. */
  bodyBytes: 512 * 1024,
  /** From one client. A stop is never refused. */
  commands: { burst: 200, perSecond: 50 },
  previews: { burst: 100, perSecond: 30 },
  /** From all senders together. */
  notices: { burst: 60, perSecond: 1 },
} as const;

export interface Rate {
  burst: number;
  perSecond: number;
}

/** Returns a function that takes one from the allowance, and says whether there was one to take. */
export function allowance({ burst, perSecond }: Rate): () => boolean {
  let left = burst;
  let countedAt = performance.now();
  return () => {
    const now = performance.now();
    left = Math.min(burst, left + ((now - countedAt) / 1000) * perSecond);
    countedAt = now;
    if (left < 1) return false;
    left--;
    return true;
  };
}
