import type { Act, TriageContext, Verdict } from "../../protocol/verdict.ts";
import { addressee } from "../names.ts";
import { asksProgress, controlOf, onlyThanks, stopWordScope } from "./controls.ts";
import { readPlainly } from "./plain.ts";
import { forbidsWhatHasNotBegun } from "./prohibitions.ts";

/** Nothing longer is a bare control or a stock phrase. */
const LONGEST_EXACT = 200;

export function isBusy({ executors }: TriageContext): boolean {
  return executors.some(({ task }) => task !== null);
}

/** Tier 1, on a normalised remark. It always has a lean, and is sure only of what is beyond doubt. */
export function readByRules(text: string, context: TriageContext): Verdict {
  const { words, target } = addressee(text, context);
  const aimed = (act: Act): Act[] => [target === undefined ? { ...act } : { ...act, target }];
  const busy = isBusy(context);
  const short = text.length <= LONGEST_EXACT;

  const scope = short ? stopWordScope(words) : undefined;
  if (scope) return { acts: aimed({ kind: "stop", scope }), sure: true, by: "rules", cue: "stop-word" };
  if (short && asksProgress(words))
    return { acts: aimed({ kind: "status" }), sure: true, by: "rules", cue: "progress" };
  const control = short ? controlOf(words) : undefined;
  if (control) {
    const kind = busy || control === "never-mind" ? "supplement" : "delegate";
    return { acts: aimed({ kind }), sure: control === "continue", by: "rules", cue: control };
  }
  // After a question, "ok, thanks" may be the answer.
  if (short && onlyThanks(words))
    return { acts: [{ kind: "question" }], sure: !/[?？]\s*$/.test(context.lastReply?.slice(-20) ?? ""), by: "rules" };

  const { act, sure } = forbidsWhatHasNotBegun(words, context)
    ? { act: { kind: "supplement", forbidding: true } as const, sure: true }
    : readPlainly(words, busy);
  // With several executors, only the embedded model can tell which one a remark describes.
  const clearWho = context.executors.length < 2 || act.kind === "question";
  return { acts: aimed(act), sure: sure && short && clearWho, by: "rules" };
}
