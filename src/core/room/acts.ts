import type { Act, Verdict } from "../../protocol/verdict.ts";

/** It would end a step. */
export function kills({ kind }: Act): boolean {
  return kind === "stop" || kind === "redirect";
}

export function stops({ kind }: Act): boolean {
  return kind === "stop";
}

/** It stays at reception. */
export function asks({ kind }: Act): boolean {
  return kind === "question" || kind === "status";
}

/** A verdict that code is sure of, whatever triage thought. */
export function ruled(act: Act, cue?: Verdict["cue"]): Verdict {
  return { acts: [act], sure: true, by: "rules", cue };
}
