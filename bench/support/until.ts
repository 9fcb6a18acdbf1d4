import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 20;

export class TimedOut extends Error {}

/** Polls, so it is for pacing only: a measured time is stamped where its event arrives. */
export async function until<Value>(
  probe: () => Value | undefined | false,
  what: string,
  patienceMs: number,
): Promise<Value> {
  for (const limit = performance.now() + patienceMs; ; await sleep(POLL_MS)) {
    const value = probe();
    if (value) return value;
    if (performance.now() > limit) throw new TimedOut(`Waited ${patienceMs / 1000} s for ${what}.`);
  }
}
