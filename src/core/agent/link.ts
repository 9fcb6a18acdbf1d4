import { BUILT_IN } from "../../protocol/agent.ts";
import type { CommandOf } from "../../protocol/commands.ts";
import { MAIN } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { callsOwnedBy, executorNamed } from "../../state/queries.ts";
import type { Executor } from "../../state/room-state.ts";
import { findExecutor, isName } from "../room/names.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { finishCall, NOT_STARTED } from "../turn/call-end.ts";
import { dropRequest } from "../turn/request.ts";
import { recordOfWork } from "./wording.ts";

/** Adds an executor. Unless it is told otherwise, it is of the same make as `main`. */
export function addExecutor(tx: Transition, name: string, agent?: string): Executor {
  tx.emit({ type: "hired", executor: name });
  const executor = executorNamed(tx.state, name);
  assign(tx, executor, agent ?? executorNamed(tx.state, MAIN).agent?.name ?? BUILT_IN);
  return executor;
}

/** Adds an executor, or gives an idle one's work to another agent. */
export function hire(tx: Transition, { name, agent }: CommandOf<"hire">): Outcome {
  const { state, words } = tx;
  let executor = state.executors.get(findExecutor(state, name) ?? "");
  if (!executor) {
    if (!isName(name)) return refused(words.notAName(name));
    if (state.executors.size >= LIMITS.executors) return refused(words.roomIsFull(LIMITS.executors));
    executor = addExecutor(tx, name, agent);
  } else if (agent !== undefined) {
    if (executor.turn || executor.request || executor.serves || callsOwnedBy(state, executor).length > 0)
      return refused(words.busyToAssign(executor.name));
    assign(tx, executor, agent);
  }
  return done(words.hired(executor.name, executor.agent?.name ?? BUILT_IN));
}

export function assign(tx: Transition, executor: Executor, agent: string): void {
  if (agent === (executor.agent?.name ?? BUILT_IN)) return;
  dismissAgent(tx, executor);
  // Another agent's history has calls that overlap, which no provider would take.
  const change = agent === BUILT_IN ? { record: recordOfWork(executor) } : { agent };
  tx.emit({ type: "assigned", executor: executor.name, ...change });
}

export function startAgent(tx: Transition, { name, agent, workspace }: Executor): void {
  if (!agent || workspace === undefined) return;
  tx.emit({ type: "agent-starting", executor: name });
  tx.effects.push({ type: "agent-start", executor: name, agent: agent.name, workspace, resume: agent.session });
}

/** Ends the agent and all that it runs. Its inbox stays, and it is started anew when it is next needed. */
export function dismissAgent(tx: Transition, executor: Executor): void {
  if (executor.agent?.link === undefined) return;
  tx.urgent.push({ type: "agent-dismiss", executor: executor.name });
  closeCalls(tx, executor, true);
  if (executor.request) dropRequest(tx, executor, executor.request.id);
  if (executor.agent.prompt) tx.emit({ type: "prompt-ended", executor: executor.name, answered: false });
  tx.emit({ type: "agent-gone", executor: executor.name });
}

/** Gives a result to each call that the agent has left without one. */
export function closeCalls(tx: Transition, executor: Executor, jobsToo: boolean): void {
  for (const call of callsOwnedBy(tx.state, executor)) {
    if (!call.outside || (call.isJob && !jobsToo)) continue;
    if (call.startedAt === undefined) finishCall(tx, call, "not-started", NOT_STARTED.agentLeft);
    else finishCall(tx, call, "interrupted", tx.moment.live.get(call.id)?.text ?? "");
  }
}

export function setAgentFrozen(tx: Transition, { name }: Executor, frozen: boolean): void {
  tx.emit({ type: "agent-frozen", executor: name, frozen });
  tx.urgent.push({ type: "agent-freeze", executor: name, frozen });
}
