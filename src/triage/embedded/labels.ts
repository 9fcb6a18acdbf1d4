import type { Act } from "../../protocol/verdict.ts";

/** The network's classes for one act, in the order of its outputs. */
export const LABELS: readonly Act[] = [
  { kind: "stop", scope: "session" },
  { kind: "stop", scope: "turn" },
  { kind: "stop", scope: "step" },
  { kind: "stop", scope: "pause" },
  { kind: "redirect" },
  { kind: "supplement" },
  { kind: "supplement", afterwards: true },
  { kind: "supplement", forbidding: true },
  { kind: "question" },
  { kind: "status" },
  { kind: "delegate" },
];

/** One more class follows the labels. For the first act it means another language, and for the second, no act. */
export const OTHER = LABELS.length;

export function labelOf({ kind, scope = "session", afterwards, forbidding }: Act): number {
  return LABELS.findIndex((label) => {
    if (label.kind !== kind) return false;
    if (kind === "stop") return label.scope === scope;
    if (kind !== "supplement") return true;
    return forbidding ? label.forbidding : Boolean(label.afterwards) === Boolean(afterwards);
  });
}
