import type { Draft } from "../../protocol/commands.ts";
import type { Verdict } from "../../protocol/verdict.ts";
import { ownWordsOf } from "../../state/queries.ts";
import type { Remark } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { kills } from "./acts.ts";
import { pronounce } from "./doubt.ts";
import { type Judgement, judge, ownWords, PASTED } from "./judge.ts";
import { addressOf } from "./names.ts";
import { sceneOf } from "./scene.ts";

/** Rewords an unread remark. If it now means something else, it is heard anew; otherwise it keeps its place. */
export function edit(tx: Transition, remark: Remark, { text, pasted = [] }: Draft): void {
  const draft = { text, pasted: [...pastesIn(remark), ...pasted] };
  const own = ownWords(draft);
  const edited = { type: "edited", remark: remark.id, text, ownWords: own === text ? undefined : own } as const;
  const judgement = rejudge(tx, remark, draft);
  if (!judgement) {
    tx.emit(edited);
    return;
  }
  tx.emit({ ...edited, scene: sceneOf(tx.state) });
  tx.urgent.push({ type: "hush", remark: remark.id });
  // An answer to the old words must not stand in for one to the new.
  if (tx.state.answering.includes(remark.id)) tx.emit({ type: "answered", remark: remark.id });
  pronounce(tx, remark.id, judgement, { ownWords: edited.ownWords, now: remark.hearing?.now });
}

/** Undefined if the verdict that the remark has still serves. A mended typo must not undo the user's own ruling. */
function rejudge({ state, moment }: Transition, remark: Remark, draft: Draft): Judgement | undefined {
  const [before, after] = [ownWordsOf(remark), ownWords(draft)];
  const judgement = judge(state, moment, draft);
  if (remark.doubtUntil !== undefined || addressOf(state, before)?.name !== addressOf(state, after)?.name)
    return judgement;

  const { verdict } = judgement;
  const differs = actsOf(verdict) !== actsOf(judge(state, moment, { text: before }).verdict);
  const cannotWait = verdict.acts.some((act) => kills(act) || act.forbidding);
  if (remark.verdict?.by !== "user") return cannotWait || (differs && verdict.sure) ? judgement : undefined;
  if (differs && cannotWait) return judgement;
  // It may now rule out what the running command does.
  return remark.verdict.acts.some(({ forbidding }) => forbidding)
    ? { ...judgement, verdict: remark.verdict }
    : undefined;
}

function actsOf({ acts }: Verdict): string {
  return acts
    .map(({ kind, scope, target, afterwards, forbidding }) => [kind, scope, target, !afterwards, !forbidding])
    .join();
}

/** What stands in the text where the user's own words have a mark. */
function pastesIn(remark: Remark): string[] {
  const [lead = "", ...between] = ownWordsOf(remark).split(PASTED);
  let rest = remark.text.slice(lead.length);
  return between.flatMap((words, index) => {
    const end = index === between.length - 1 ? rest.length - words.length : Math.max(0, rest.indexOf(words));
    const paste = rest.slice(0, end);
    rest = rest.slice(end + words.length);
    return paste || [];
  });
}
