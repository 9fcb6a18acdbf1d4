import type { Taking } from "../../protocol/events.ts";
import type { ExecutorName } from "../../protocol/ids.ts";
import type { Act, Verdict } from "../../protocol/verdict.ts";
import { isBusy, isUnfinished } from "../../state/queries.ts";
import type { Executor, Remark } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { asks } from "./acts.ts";
import { neverMind, resume } from "./controls.ts";
import { giveOrders, type Order, ordersFor } from "./orders.ts";
import { stop } from "./stop.ts";
import { stopStep } from "./stop-step.ts";

/** Carries out a verdict, and gives the remark its receipt. */
export function route(tx: Transition, remark: Remark, verdict: Verdict): void {
  const receipt = (takenFor: Taking[], holders: ExecutorName[]): void =>
    tx.emit({
      type: "receipt",
      remark: remark.id,
      takenFor,
      holders: [...remark.readBy, ...holders],
      doubtful: !verdict.sure || undefined,
    });

  if (verdict.cue === "continue" || verdict.cue === "never-mind") {
    const holders =
      verdict.cue === "continue" ? resume(tx, verdict.acts[0]?.target, remark).holders : neverMind(tx, remark);
    receipt([{ kind: verdict.cue }], holders);
    return;
  }

  const acts = verdict.sure ? verdict.acts : reversible(tx, verdict.acts);
  const orders = acts.flatMap((act, index): Order[] => {
    if (act.kind === "stop") return applyStop(tx, remark, act, verdict.sure);
    if (asks(act)) return forwardedQuestion(tx, remark, act, verdict);
    // An order opens a latch, but not one that the same remark closes, and not if it may be only a question.
    const stops = acts.some(
      (other, at) => other.kind === "stop" && other.scope !== "step" && (at > index || act.kind === "supplement"),
    );
    return ordersFor(tx, remark, act, {
      mayOpen: !stops && (verdict.sure || !verdict.acts.every(asks)),
      sure: verdict.sure,
      parallel: verdict.cue === "parallel",
    });
  });
  const entries = giveOrders(tx, remark, orders);

  const answers = [...entries.values()].some((entry) => entry.answers);
  receipt(
    answers
      ? [{ kind: "answer" }]
      : verdict.cue === "amends" && remark.hearing?.amends
        ? [{ kind: "amendment" }]
        : verdict.acts,
    [...entries.keys()],
  );
  answer(tx, remark, acts.filter(asks), verdict);
}

/** In doubt nothing is killed and nothing is kept from the executor. A redirect is softened where its order is made. */
function reversible({ state }: Transition, lean: Act[]): Act[] {
  const somethingToHold = [...state.executors.values()].some(
    (executor) => isBusy(executor) || (executor.latch && isUnfinished(executor)),
  );
  return lean.flatMap((act): Act[] => {
    const forward: Act = { kind: "supplement", target: act.target, forbidding: act.forbidding };
    if (act.kind === "stop" && somethingToHold) return [{ kind: "stop", scope: "pause", target: act.target }, forward];
    if (act.kind === "redirect") return [act];
    return asks(act) ? [act, forward] : [forward];
  });
}

function applyStop(tx: Transition, remark: Remark, { scope = "session", target }: Act, sure: boolean): Order[] {
  if (scope === "step") return stopStep(tx, remark, target);
  const { text } = stop(tx, { scope, target, remark, doubtful: !sure });
  if (text) tx.reply(remark.id, text);
  return [];
}

function needsModel({ kind }: Act, { cue }: Verdict): boolean {
  return kind !== "status" || cue !== "progress";
}

/** With no model of its own, reception has an outside agent answer. Such a question opens no latch. */
function standIn({ state }: Transition, { scene }: Remark, { target }: Act): Executor | undefined {
  const subject = state.executors.get(target ?? scene.focus);
  return subject?.agent && state.opening?.models.reception === undefined ? subject : undefined;
}

function forwardedQuestion(tx: Transition, remark: Remark, act: Act, verdict: Verdict): Order[] {
  const executor = standIn(tx, remark, act);
  return executor && needsModel(act, verdict) ? [{ executor, timing: "boundary" }] : [];
}

function answer(tx: Transition, remark: Remark, asked: Act[], verdict: Verdict): void {
  const status = asked.some(({ kind }) => kind === "status");
  const byModel = asked.some((act) => needsModel(act, verdict) && !standIn(tx, remark, act));
  if (!(status || byModel) || tx.state.answering.includes(remark.id)) return;
  // A doubtful question starts a turn, and a report of that would answer nothing.
  const wasAtRest = remark.hearing?.context.executors.every(({ task, background }) => !task && !background);
  const target = asked.find((act) => act.target)?.target;
  tx.emit({ type: "answering", remark: remark.id });
  tx.effects.push({
    type: "answer",
    question: {
      remark: remark.id,
      text: remark.text,
      status: status && !(byModel && wasAtRest),
      needsModel: byModel,
      target,
    },
  });
}
