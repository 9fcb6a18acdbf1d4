import type { ExecutorName } from "../../protocol/ids.ts";
import { headline } from "../../protocol/text.ts";
import {
  awaitedApprovals,
  familyOf,
  holdsWork,
  isBusy,
  isHanded,
  isUnfinished,
  remarkWithId,
  titleOf,
  unreadHolders,
} from "../../state/queries.ts";
import type { Executor, Remark, RoomState } from "../../state/room-state.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { queueNotice } from "../turn/inbox.ts";
import { exchangesFor } from "./exchanges.ts";
import { giveOrders } from "./orders.ts";
import { noSuchExecutor, stop } from "./stop.ts";

/** Opens the latch for the remark with this number, if it was spoken late enough, and the subagents' that closed with it. */
export function openLatch(tx: Transition, executor: Executor, number = Number.POSITIVE_INFINITY): void {
  const { latch } = executor;
  if (!latch || number < latch.openFrom) return;
  for (const member of familyOf(tx.state, executor)) {
    if (member === executor || (member.latch?.kind === "paused" && member.latch.openFrom === latch.openFrom))
      tx.emit({ type: "unlatched", executor: member.name });
  }
}

/** "Continue": thaws what is paused, and takes up what was stopped. The holders are those who are to read the word. */
export function resume(tx: Transition, target?: ExecutorName, remark?: Remark): Outcome & { holders: ExecutorName[] } {
  const { state, words } = tx;
  const answer = (outcome: Outcome, holders: ExecutorName[] = []): Outcome & { holders: ExecutorName[] } => {
    if (remark?.verdict && outcome.text) tx.reply(remark.id, outcome.text);
    return { ...outcome, holders };
  };
  if (target !== undefined && !state.executors.has(target)) return answer(noSuchExecutor(tx, target));

  const executors = [...state.executors.values()].filter(({ name }) => target === undefined || name === target);
  const latched = executors.filter(({ latch, serves }) => latch && (!serves || latch.kind === "paused"));
  if (latched.some(({ latch }) => remark && latch && remark.number < latch.openFrom))
    return answer(done(words.stillHeld));

  const waking = latched.filter(
    (executor) => isBusy(executor) || isUnfinished(executor) || executor.inbox.some(({ timing }) => timing !== "quiet"),
  );
  // The one in focus is told first, and so stays in focus.
  const readers = waking
    .filter((executor) => isUnfinished(executor) || holdsDoubt(state, executor))
    .sort((a, b) => Number(b.name === remark?.scene.focus) - Number(a.name === remark?.scene.focus));
  for (const executor of latched) openLatch(tx, executor);
  const how = { timing: "boundary", resumes: true } as const;
  if (remark?.verdict)
    giveOrders(
      tx,
      remark,
      readers.map((executor) => ({ executor, ...how })),
    );
  else
    for (const executor of readers)
      queueNotice(tx, executor, { source: "room", text: "The user wants you to take up the unfinished task.", ...how });
  if (waking.length > 0)
    return answer(
      done(words.continuing),
      readers.map(({ name }) => name),
    );
  const waiting = awaitedApprovals(state).find((call) => target === undefined || call.executor === target);
  if (waiting) return answer(done(words.needsApproval(waiting.id, headline(titleOf(waiting), 80))));
  if (executors.some(isBusy)) return answer(done(words.stillWorking));

  // Nothing was cut short, so the word is an ordinary order to whoever worked last, or takes up what reception said.
  const last = state.executors.get(target ?? remark?.scene.focus ?? "");
  if (!remark?.verdict || !last || !(last.task || exchangesFor(state, remark)))
    return answer(refused(words.nothingToContinue));
  return answer(done(), [...giveOrders(tx, remark, [{ executor: last, timing: "boundary" }]).keys()]);
}

/** It has yet to read what may have been a stop, or was said before one, and so must also read that it is to go on. */
function holdsDoubt(state: RoomState, { inbox }: Executor): boolean {
  return inbox.some(
    ({ source, id, beforeStop }) => beforeStop || (source === "user" && remarkWithId(state, id).doubtful),
  );
}

/** Takes back the user's last remark, as far as that can still be done. Returns who is to read the words. */
export function neverMind(tx: Transition, remark: Remark): ExecutorName[] {
  const { state, words } = tx;
  const last = state.remarks.get(remark.hearing?.recalls ?? "");
  const sentTo = [...state.executors.values()].filter((executor) => last && isHanded(executor, last.id));
  const waiting =
    last && sentTo.length === 0 && (state.pending.includes(last.id) || unreadHolders(state, last.id).length > 0);
  if (waiting) {
    tx.emit({ type: "withdrawn", remark: last.id });
    tx.reply(remark.id, words.withdrawn(headline(last.text, 80)));
  }

  const readers = [...(last?.readBy ?? []).flatMap((name) => state.executors.get(name) ?? []), ...sentTo].filter(
    isBusy,
  );
  const [starters, others] = [true, false].map((started) =>
    readers.filter(({ task }) => (task?.words[0] === last?.text) === started),
  );
  for (const { name } of starters ?? []) stop(tx, { scope: "turn", target: name, remark });
  if (!waiting && readers.length === 0) tx.reply(remark.id, nothingTakenBack(tx, last));
  return [
    ...giveOrders(
      tx,
      remark,
      (others ?? []).map((executor) => ({ executor, timing: "now" })),
    ).keys(),
  ];
}

/** The words may have meant "give up" or "go on", so the reply says how things stand. */
function nothingTakenBack({ state, words }: Transition, last?: Remark): string {
  const executors = [...state.executors.values()];
  if (executors.some((executor) => isBusy(executor) && !executor.latch)) return words.goesOn;
  if (executors.some((executor) => executor.latch && holdsWork(executor))) return words.staysHeld;
  return last?.readBy.length ? words.alreadyRead : words.noted;
}
