import type { Hearing } from "../../protocol/events.ts";
import type { RemarkId } from "../../protocol/ids.ts";
import type { Verdict } from "../../protocol/verdict.ts";
import { familyOf, ownWordsOf, remarkWithId, runningCall } from "../../state/queries.ts";
import type { Executor, Remark, RoomState } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { asks, kills, stops } from "./acts.ts";
import { addressedTo, type Judgement } from "./judge.ts";
import { addressOf } from "./names.ts";
import { forbidsDeed } from "./prohibition.ts";
import { route } from "./route.ts";

/** How long reception's model has to settle a doubtful remark. */
export const DOUBT_MS = 5000;

/** Gives a remark its verdict, or its lean and a request for a better one. */
export function pronounce(
  tx: Transition,
  remark: RemarkId,
  { verdict, context, words }: Judgement,
  hearing: Omit<Hearing, "context">,
): void {
  const until = verdict.sure ? undefined : tx.moment.at + DOUBT_MS;
  tx.emit({ type: "triaged", remark, verdict, until, hearing: { context, ...hearing } });
  if (until !== undefined) tx.effects.push({ type: "consult", remark, text: words, context });
}

/** With no verdict, the lean stands unsure, and `route` takes the reversible path. */
export function onVerdict(tx: Transition, id: RemarkId, verdict?: Verdict): void {
  const remark = remarkWithId(tx.state, id);
  if (remark.doubtUntil === undefined || !remark.verdict) return;
  const address = addressOf(tx.state, ownWordsOf(remark));
  const acts = verdict?.acts.map((act) => (address ? addressedTo(address.name, act) : act));
  tx.emit({
    type: "triaged",
    remark: id,
    verdict: verdict && acts ? { cue: remark.verdict.cue, ...verdict, acts } : remark.verdict,
  });
  tx.urgent.push({ type: "hush", remark: id });
}

/** Applies verdicts in the order spoken. */
export function applyVerdicts(tx: Transition): void {
  let blocked = false;
  for (const id of tx.state.pending) {
    const remark = remarkWithId(tx.state, id);
    if (remark.doubtUntil !== undefined && remark.doubtUntil <= tx.moment.at) onVerdict(tx, id);
    if (remark.doubtUntil !== undefined || (blocked && !jumpsAhead(remark))) blocked = true;
    else if (remark.verdict && !remark.withdrawn) route(tx, remark, remark.verdict);
  }
}

/** A stop must. So may a remark that reaches no executor, or takes one back, because its order changes nothing. */
function jumpsAhead({ verdict }: Remark): boolean {
  if (!verdict?.sure) return false;
  return verdict.cue === "never-mind" || verdict.acts.some(stops) || verdict.acts.every(asks);
}

/** A verdict that is yet to be applied leans to ending this executor's step, so its command is frozen meanwhile. */
export function isUnderSuspicion(state: RoomState, executor: Executor): boolean {
  const deeds = runningCall(state, executor)?.traits?.deeds;
  return state.pending.some((id) => {
    const remark = remarkWithId(state, id);
    return remark.verdict?.acts.some((act) => {
      if (!kills(act) && !(act.forbidding && forbidsDeed(remark, deeds))) return false;
      if (act.kind !== "redirect" && act.target === undefined) return true;
      const suspect = state.executors.get(act.target ?? remark.scene.focus);
      return suspect !== undefined && familyOf(state, suspect).includes(executor);
    });
  });
}
