import type { ExecutorName, StepId } from "../../protocol/ids.ts";
import type { StopScope } from "../../protocol/verdict.ts";
import { awaitsAgent, callsOwnedBy, familyOf, isBusy, topExecutors } from "../../state/queries.ts";
import type { Executor, Remark } from "../../state/room-state.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { cancelCall } from "../turn/interrupt.ts";
import { closeLatch } from "../turn/turn-end.ts";

interface Stop {
  scope: Exclude<StopScope, "step">;
  target?: ExecutorName;
  /** Absent when a key or a button asks for the stop. */
  remark?: Remark;
  doubtful?: boolean;
}

/** A stop binds to the turn or the session, never to a step, so it cannot miss. `tendCall` and `advance` do the rest. */
export function stop(tx: Transition, { scope, target, remark, doubtful }: Stop): Outcome {
  const { state, words } = tx;
  const named = target === undefined ? undefined : state.executors.get(target);
  if (target !== undefined && !named) return noSuchExecutor(tx, target);

  const addressees = named ? [named] : topExecutors(state);
  const executors = scope === "turn" ? addressees : addressees.flatMap((executor) => familyOf(state, executor));
  const owned = executors.flatMap((executor) => callsOwnedBy(state, executor));
  const calls = owned.filter(
    (call) => scope === "session" || !call.isJob || (scope === "turn" && call.remark !== undefined),
  );
  const atWork = calls.length > 0 || state.pending.some((id) => id !== remark?.id) || executors.some(hasWork);

  for (const executor of executors) closeLatch(tx, executor, scope === "pause" ? "paused" : "stopped", remark?.number);
  if (!atWork) return done(dropAnswers(tx) ? undefined : owned.length > 0 ? words.onlyJobs : words.nothingRunning);
  for (const { name, agent, call } of scope === "pause" ? executors : []) {
    if (call && agent && !agent.abilities?.freeze)
      tx.emit({ type: "announced", about: "news", executor: name, text: words.cannotFreeze(name) });
  }
  if (doubtful) return done(words.pausedInDoubt);
  for (const call of calls.filter(({ isJob }) => isJob)) cancelCall(tx, call, "stop");
  awaitStop(tx, scope, scope === "pause" ? [] : calls.map(({ id }) => id), remark);
  return done();
}

function hasWork(executor: Executor): boolean {
  return isBusy(executor) || awaitsAgent(executor) || executor.errand === "placing" || executor.compaction === "wanted";
}

export function noSuchExecutor({ state, words }: Transition, name: string): Outcome {
  return refused(words.noSuchExecutor(name, [...state.executors.keys()]));
}

/** Ends the answers that reception is still writing. True if there were any. */
export function dropAnswers(tx: Transition): boolean {
  const { answering } = tx.state;
  for (const remark of answering) {
    tx.urgent.push({ type: "hush", remark });
    tx.reply(remark, tx.words.unanswered);
    tx.emit({ type: "answered", remark });
  }
  return answering.length > 0;
}

export function awaitStop(tx: Transition, scope: StopScope, steps: StepId[], remark?: Remark): void {
  tx.emit({ type: "stopping", remark: remark?.id, scope, steps });
}

/** Says "stopped" only when it has. */
export function confirmStops(tx: Transition): void {
  const { stops, calls, executors } = tx.state;
  if (stops.length > 0 && [...executors.values()].some(({ agent, turn }) => agent?.prompt && turn?.ending)) return;
  for (let next = stops[0]; next?.steps.every((step) => !calls.has(step)); next = stops[0]) {
    const goesOn = [...executors.values()].some((executor) => isBusy(executor) && !executor.latch);
    const text = next.scope === "step" && !goesOn ? tx.words.ended : tx.words.stopped[next.scope];
    tx.emit({ type: "stopped" });
    if (next.remark === undefined) tx.emit({ type: "announced", about: "news", text });
    else tx.reply(next.remark, text);
  }
}
