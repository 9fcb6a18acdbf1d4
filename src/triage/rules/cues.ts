import type { Act, Cue, TriageContext } from "../../protocol/verdict.ts";
import { normalise, readablePart, termsOf } from "../text.ts";

const PARALLEL = new RegExp(
  [
    String.raw`\b(?:in parallel|meanwhile|in the meantime|at the same time|simultaneously|concurrently|on the side)\b`,
    String.raw`\bwhile (?:that|this|it)(?:'s| is)? (?:runs|running|going|builds|building)\b`,
    String.raw`\b(?:another|a second|a new|a separate|an extra) (?:agent|executor|worker)\b`,
    "并行|与此同时|^同时|趁这|趁着|另开一|另起一|再开一?个|再[叫找派]一?个",
  ].join("|"),
);

const OPENS_AS_A_FIX = /^(?:\*\S|(?:sorry,? |oops,? )?i meant?\b|typo\b|我是说|我的意思是|我说的是|打错了)|^\S+\*$/;
const BREAKS_OFF =
  /(?:[,:、(]|\b(?:and|or|but|the|an|to|with|of|into|because|like)|[和跟把]|还有|以及|然后|改成|换成|比如)$/;
const LEAST_SHARED_BY_A_RESEND = 0.75;

/** Whether two remarks are mostly the same words, or the second is the first with more at its end. */
function isResend(text: string, last: string): boolean {
  const [terms, lastTerms] = [new Set(termsOf(text)), new Set(termsOf(last))];
  if (lastTerms.size < 3) return false;
  const shared = [...terms].filter((term) => lastTerms.has(term)).length;
  return text.startsWith(last) || shared / Math.max(terms.size, lastTerms.size) >= LEAST_SHARED_BY_A_RESEND;
}

function amends(text: string, lastRemark: string): boolean {
  const last = normalise(readablePart(lastRemark));
  return OPENS_AS_A_FIX.test(text) || BREAKS_OFF.test(last) || isResend(text, last);
}

/** The cue of a remark that gives work. A stop, a redirect or a question must act by itself, so it amends nothing. */
export function workCue(text: string, context: TriageContext, acts: readonly Act[]): Cue | undefined {
  if (acts.some(({ kind }) => kind === "delegate") && PARALLEL.test(text)) return "parallel";
  const onlyWork = acts.every(({ kind }) => kind === "supplement" || kind === "delegate");
  return onlyWork && context.lastRemark && amends(text, context.lastRemark) ? "amends" : undefined;
}
