import type { Act, ActKind } from "../protocol/verdict.ts";

const KILLS: ActKind[] = ["stop", "redirect"];
const STAYS_AT_RECEPTION: ActKind[] = ["question", "status"];

function has(acts: readonly Act[], kinds: ActKind[]): boolean {
  return acts.some(({ kind }) => kinds.includes(kind));
}

function forbids(acts: readonly Act[]): boolean {
  return acts.some(({ forbidding }) => forbidding);
}

export function kills(acts: readonly Act[]): boolean {
  return has(acts, KILLS);
}

export function staysAtReception(acts: readonly Act[]): boolean {
  return acts.every(({ kind }) => STAYS_AT_RECEPTION.includes(kind));
}

/** The mistakes that cannot be taken back, when Posy acts on `got` and the user wanted `want`. */
export const HARMS: Record<string, (want: readonly Act[], got: readonly Act[]) => boolean> = {
  "killed good work": (want, got) => kills(got) && !kills(want),
  "killed the wrong executor's work": ([want], got) =>
    kills(got.slice(0, 1)) && want?.target !== undefined && want.target !== got[0]?.target,
  "missed a stop": (want, got) => has(want, ["stop"]) && !kills(got),
  "missed a prohibition": (want, got) => forbids(want) && !forbids(got) && !kills(got),
  "swallowed an order": (want, got) => staysAtReception(got) && !staysAtReception(want),
};

export function isHarmful(want: readonly Act[], got: readonly Act[]): boolean {
  return Object.values(HARMS).some((harm) => harm(want, got));
}
