import type { AgentCall } from "../../protocol/agent.ts";
import type { CallTraits } from "../../protocol/tool.ts";
import { agentCallWithId } from "../../state/queries.ts";
import type { Executor, OutsideAgent } from "../../state/room-state.ts";
import { NO_USAGE } from "../../state/usage.ts";
import type { AgentInput } from "../io.ts";
import type { Transition } from "../transition.ts";
import { finishCall, NOT_STARTED } from "../turn/call-end.ts";
import { dropRequest, nextStepId } from "../turn/request.ts";
import { mayStartNow } from "../turn/round.ts";
import { fail } from "../turn/turn-end.ts";
import { onHandSettled, unreadPrompt } from "./hand.ts";
import { closeCalls, dismissAgent, setAgentFrozen } from "./link.ts";

/** Tells what an agent does in the built-in executor's terms, so that every view of a room serves both. */
export function onAgentInput(tx: Transition, executor: Executor, input: AgentInput): void {
  const { name, agent } = executor;
  if (agent?.link === undefined) return;
  switch (input.kind) {
    case "ready":
      tx.emit({ type: "agent-ready", executor: name, session: input.session, abilities: input.abilities });
      break;
    case "gone": {
      const wasNeeded = agent.link === "starting" || (executor.turn !== undefined && !executor.turn.ending);
      dismissAgent(tx, executor);
      if (wasNeeded) fail(tx, executor, input.reason);
      else tx.emit({ type: "announced", about: "news", executor: name, text: input.reason });
      break;
    }
    case "settled":
      onHandSettled(tx, executor, input.message, input.read);
      break;
    case "speaks":
      if (agent.prompt && agent.prompt.cancelledAt === undefined) startThinking(tx, executor);
      break;
    case "call":
      onCall(tx, executor, agent, input);
      break;
    case "result": {
      const call = agentCallWithId(tx.state, name, input.id);
      if (!call || (call.isJob && input.outcome === "backgrounded")) break;
      // Agents report a call that was ended under them as a failure.
      const outcome = call.cancelled && input.outcome === "failed" ? "interrupted" : input.outcome;
      finishCall(tx, call, call.startedAt === undefined ? "not-started" : outcome, input.text, { diff: input.diff });
      break;
    }
    case "prompt-done":
      onPromptDone(tx, executor, agent, input);
      break;
  }
}

/** Posy cannot see an agent's requests, so the time between its calls stands for one. */
export function startThinking(tx: Transition, { name, request }: Executor): void {
  if (!request) tx.emit({ type: "request-started", executor: name, step: nextStepId(tx.state) });
}

function endThinking(tx: Transition, { name, request }: Executor): void {
  if (!request) return;
  const text = tx.moment.live.get(request.id)?.text ?? "";
  const parts = text === "" ? [] : [{ type: "text" as const, text }];
  tx.emit({
    type: "responded",
    executor: name,
    step: request.id,
    message: { role: "assistant", parts },
    usage: NO_USAGE,
  });
}

function markPromptRead(tx: Transition, executor: Executor, agent: OutsideAgent): void {
  const opening = unreadPrompt(agent);
  if (opening) onHandSettled(tx, executor, opening.id, true);
}

function onCall(
  tx: Transition,
  executor: Executor,
  agent: OutsideAgent,
  { call, traits, asks }: { call: AgentCall; traits: CallTraits; asks: boolean },
): void {
  const { name } = executor;
  const known = agentCallWithId(tx.state, name, call.id);
  if (known && (!asks || known.startedAt === undefined)) return;
  if (!agent.prompt || known?.cancelled || (asks && agent.prompt.cancelledAt !== undefined)) {
    if (asks) tx.urgent.push({ type: "agent-deny", executor: name, id: call.id });
    return;
  }
  // Some agents report a call as running, and only then ask for leave.
  if (known && mayStartNow(tx.state, executor, { ...known, traits })) {
    tx.effects.push({ type: "agent-allow", executor: name, id: call.id });
    return;
  }
  if (known) finishCall(tx, known, "not-started", NOT_STARTED.asksFirst);
  markPromptRead(tx, executor, agent);
  endThinking(tx, executor);

  const step = nextStepId(tx.state);
  const [tool, args] = call.kind === "command" ? ["bash", { command: call.title }] : [call.kind, { title: call.title }];
  const detachable = call.kind === "command" && agent.abilities?.background === true && agent.abilities.steer;
  tx.emit({ type: "call-opened", executor: name, step, outside: { type: "call", id: call.id, tool, args } });
  tx.emit({ type: "inspected", executor: name, step, traits: { ...traits, detachable } });
  if (!asks) tx.emit({ type: "call-started", executor: name, step, title: traits.title });
}

function onPromptDone(
  tx: Transition,
  executor: Executor,
  agent: OutsideAgent,
  { usage, error }: Extract<AgentInput, { kind: "prompt-done" }>,
): void {
  if (!agent.prompt) return;
  const cancelled = agent.prompt.cancelledAt !== undefined;
  const answered = !cancelled && error === undefined;
  if (answered) {
    markPromptRead(tx, executor, agent);
    endThinking(tx, executor);
  } else if (executor.request) dropRequest(tx, executor, executor.request.id);
  closeCalls(tx, executor, false);
  tx.emit({ type: "prompt-ended", executor: executor.name, answered, usage });
  if (agent.frozen) setAgentFrozen(tx, executor, false);
  if (error !== undefined && !cancelled) fail(tx, executor, error);
}
