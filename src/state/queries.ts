import type { EntryId, ExecutorName, RemarkId, StepId } from "../protocol/ids.ts";
import type { Entry } from "../protocol/inbox.ts";
import { type Image, textOf } from "../protocol/model.ts";
import { headline } from "../protocol/text.ts";
import type { Call, Executor, OutsideAgent, Remark, RoomState } from "./room-state.ts";

function known<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`the room has no ${what}`);
  return value;
}

export function executorNamed(state: RoomState, name: ExecutorName): Executor {
  return known(state.executors.get(name), `executor ${name}`);
}

export function callWithId(state: RoomState, id: StepId): Call {
  return known(state.calls.get(id), `call ${id}`);
}

export function remarkWithId(state: RoomState, id: RemarkId): Remark {
  return known(state.remarks.get(id), `remark ${id}`);
}

/** A paste is content: whatever it says, it is no stop, no address and no prohibition. */
export function ownWordsOf({ hearing, text }: Remark): string {
  return hearing?.ownWords ?? text;
}

export function agentOf(state: RoomState, name: ExecutorName): OutsideAgent {
  return known(executorNamed(state, name).agent, `agent behind ${name}`);
}

export function agentCallWithId(state: RoomState, executor: ExecutorName, id: string): Call | undefined {
  return [...state.calls.values()].find(
    (call) => call.outside && call.executor === executor && call.toolCall.id === id,
  );
}

/** Sent to an outside agent, and so past taking back, though not yet read. */
export function isHanded({ agent }: Executor, id: EntryId): boolean {
  return agent?.handed.some(({ entries }) => entries.includes(id)) ?? false;
}

/** It has work, which begins once its agent has started. */
export function awaitsAgent({ agent, latch, inbox }: Executor): boolean {
  return agent?.link === "starting" && !latch && inbox.some(({ timing }) => timing !== "quiet");
}

export function runningCall(state: RoomState, executor: Executor): Call | undefined {
  return executor.call === undefined ? undefined : state.calls.get(executor.call);
}

export function callsOwnedBy(state: RoomState, executor: Executor): Call[] {
  return [...state.calls.values()].filter((call) => call.executor === executor.name);
}

export function jobsOf(state: RoomState, executor: Executor): Call[] {
  return callsOwnedBy(state, executor).filter((call) => call.isJob);
}

/** A call that was never inspected goes by its tool and its first argument. */
export function titleOf({ traits, toolCall }: Call): string {
  const subject = Object.values(toolCall.args).find((value) => typeof value === "string");
  return traits?.title ?? headline(`${toolCall.tool} ${subject ?? ""}`, 200);
}

/** The call's own clock: how long it has run, time spent frozen aside. */
export function runTime(call: Call, now: number): number {
  return call.startedAt === undefined ? 0 : (call.frozenAt ?? now) - call.startedAt - call.frozenMs;
}

/** It has a turn that nothing has told to end. A paused executor is still busy. */
export function isBusy(executor: Executor): boolean {
  return executor.turn !== undefined && executor.turn.ending === undefined;
}

/** Its last task was cut short, so "continue" would take it up again. */
export function isUnfinished(executor: Executor): boolean {
  return executor.task !== undefined && executor.task.outcome !== "done" && !isBusy(executor);
}

/** It has a task that is not done, or something unread that would start one. */
export function holdsWork({ task, inbox }: Executor): boolean {
  return (task !== undefined && task.outcome !== "done") || inbox.some(({ timing }) => timing !== "quiet");
}

/** The executors that the user has named, without subagents. */
export function topExecutors(state: RoomState): Executor[] {
  return [...state.executors.values()].filter((executor) => executor.serves === undefined);
}

export function parentOf(state: RoomState, executor: Executor): Executor | undefined {
  return executor.serves === undefined ? undefined : executorNamed(state, callWithId(state, executor.serves).executor);
}

/** The named executor that a subagent works for in the end, or the executor itself. */
export function headOf(state: RoomState, executor: Executor): Executor {
  const parent = parentOf(state, executor);
  return parent ? headOf(state, parent) : executor;
}

export function runsUserCommand({ calls }: RoomState): boolean {
  return [...calls.values()].some((call) => call.remark !== undefined);
}

export function subagentOf(state: RoomState, call: Call): Executor | undefined {
  return [...state.executors.values()].find((executor) => executor.serves === call.id);
}

/** The executor and all its subagents, theirs included. */
export function familyOf(state: RoomState, executor: Executor): Executor[] {
  const children = callsOwnedBy(state, executor).flatMap((call) => subagentOf(state, call) ?? []);
  return [executor, ...children.flatMap((child) => familyOf(state, child))];
}

/** A remark of the user's that only the running step keeps from being read. */
export function waitsForBoundary(entry: Entry): boolean {
  return entry.source === "user" && entry.timing === "boundary";
}

export function unreadHolders(state: RoomState, id: RemarkId): Executor[] {
  return [...state.executors.values()].filter(({ inbox }) => inbox.some((entry) => isRemark(entry, id)));
}

export function isRemark(entry: Entry, id: RemarkId): boolean {
  return entry.source === "user" && entry.id === id;
}

/** Images are stored once, with the remark that brought them, and follow it wherever it is read. */
export function imagesFor(state: RoomState, { source, id, exchanges = [] }: Entry): Image[] {
  const remarks = source === "user" ? [...exchanges.flatMap(({ pictured }) => pictured ?? []), id] : [];
  return remarks.flatMap((remark) => remarkWithId(state, remark).images ?? []);
}

export function awaitedApprovals(state: RoomState): Call[] {
  return [...state.calls.values()].filter((call) => call.approval === "asked");
}

/** The last thing that the executor's model said in prose. */
export function lastWords(executor: Executor): string {
  const said = executor.history.findLast((message) => message.role === "assistant" && textOf(message) !== "");
  return said?.role === "assistant" ? textOf(said) : "";
}

/** Nothing more will happen until the user speaks: the room is idle, or all that is left is paused. */
export function waitsForUser(state: RoomState): boolean {
  const { idle, pending, answering, stops, executors } = state;
  if (runsUserCommand(state) || [...executors.values()].some(awaitsAgent)) return false;
  const isStill = ({ turn, latch, request, errand, compaction, agent }: Executor): boolean =>
    (!request || agent?.frozen === true) && !errand && (latch?.kind === "paused" || (!turn && compaction !== "wanted"));
  return idle || (pending.length + answering.length + stops.length === 0 && [...executors.values()].every(isStill));
}
