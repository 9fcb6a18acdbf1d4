import type { Scene } from "../../protocol/events.ts";
import { type ExecutorName, MAIN } from "../../protocol/ids.ts";
import { headline } from "../../protocol/text.ts";
import type { ExecutorContext, TriageContext } from "../../protocol/verdict.ts";
import { isBusy, jobsOf, remarkWithId, runningCall, titleOf, topExecutors } from "../../state/queries.ts";
import type { Executor, Remark, RoomState } from "../../state/room-state.ts";

const CONTEXT_CHARACTERS = 400;
const AMENDABLE_MS = 30_000;

export function sceneOf(state: RoomState): Scene {
  const steps = [...state.executors.values()].flatMap(({ name, call, request }) => {
    const step = call ?? request?.id;
    return step === undefined ? [] : [{ executor: name, step }];
  });
  return { focus: focusOf(state), steps };
}

/** The one who holds the seat; else the one last given an order, unless only others are at work. */
function focusOf(state: RoomState): ExecutorName {
  if (state.seat) return state.seat;
  const executors = topExecutors(state);
  const busy = executors.filter(isBusy);
  const candidates = busy.length > 0 ? busy : executors;
  return (candidates.find(({ name }) => name === state.lastOrder?.executor) ?? candidates[0])?.name ?? MAIN;
}

export function amendableRemark(state: RoomState, now: number): Remark | undefined {
  const last = state.lastRemark === undefined ? undefined : remarkWithId(state, state.lastRemark);
  return last && !last.withdrawn && now - last.at <= AMENDABLE_MS ? last : undefined;
}

/** What triage is told. A remark that is addressed to one executor is read against that one alone. */
export function triageContext(state: RoomState, earlier?: Remark, only?: ExecutorName): TriageContext {
  const describe = (executor: Executor): ExecutorContext => {
    const call = runningCall(state, executor);
    const background = jobsOf(state, executor).map((job) => headline(titleOf(job), CONTEXT_CHARACTERS));
    return {
      name: executor.name,
      task: isBusy(executor) ? (executor.task?.title ?? null) : null,
      running: call ? headline(titleOf(call), CONTEXT_CHARACTERS) : null,
      ...(background.length > 0 && { background }),
    };
  };
  const executors = [...state.executors.values()]
    .filter(({ name }) => only === undefined || name === only)
    .map(describe);
  return {
    executors: executors.length > 0 ? executors : [{ name: only ?? MAIN, task: null, running: null }],
    lastReply: state.lastReply?.slice(-CONTEXT_CHARACTERS).toWellFormed(),
    lastRemark: earlier?.text.slice(0, CONTEXT_CHARACTERS * 5).toWellFormed(),
  };
}
