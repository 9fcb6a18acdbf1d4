import { callsOwnedBy, isHanded, remarkWithId } from "../../state/queries.ts";
import type { Call, Executor, OutsideAgent } from "../../state/room-state.ts";
import { isUnderSuspicion } from "../room/doubt.ts";
import { forbidsDeed } from "../room/prohibition.ts";
import type { Transition } from "../transition.ts";
import { beginTurn } from "../turn/advance.ts";
import { dueEntries, hasReasonToWork, openingEntries } from "../turn/inbox.ts";
import { cancelCall } from "../turn/interrupt.ts";
import { dropRequest } from "../turn/request.ts";
import { endTurn } from "../turn/turn-end.ts";
import { findWorkplace } from "../turn/workplace.ts";
import { canCancelStep, noteWay, prompt, steer, unreadPrompt } from "./hand.ts";
import { dismissAgent, setAgentFrozen, startAgent } from "./link.ts";
import { startThinking } from "./reports.ts";

/** An agent that has not confirmed a cancel by then is ended by force. Adapters give up sooner, and can say more. */
const CANCEL_MS = 7000;

export function agentDeadline({ agent }: Executor): number | undefined {
  const cancelledAt = agent?.prompt?.cancelledAt;
  return cancelledAt === undefined ? undefined : cancelledAt + CANCEL_MS;
}

/** `advance`, for an executor whose loop is someone else's. A turn takes as many prompts as its remarks need. */
export function advanceAgent(tx: Transition, executor: Executor, agent: OutsideAgent): void {
  const { turn, latch } = executor;
  if (executor.errand) return;
  if (agent.prompt) tendPrompt(tx, executor, agent);
  else if (turn?.ending) endTurn(tx, executor, turn.ending);
  else if (latch) return;
  else if (turn?.answered && !hasReasonToWork(executor)) {
    if (tx.state.pending.length === 0) endTurn(tx, executor, "done");
  } else {
    const entries = (turn ? dueEntries : openingEntries)(executor, tx.state.settings.delivery);
    if ((!turn && entries.length === 0) || findWorkplace(tx, executor)) return;
    if (agent.link === undefined) startAgent(tx, executor);
    if (agent.link !== "ready") {
      if (tx.state.idle) tx.emit({ type: "agent-awaited", executor: executor.name });
      return;
    }
    if (!turn) beginTurn(tx, executor, entries);
    prompt(tx, executor, entries, turn !== undefined && !turn.answered);
  }
}

function tendPrompt(tx: Transition, executor: Executor, agent: OutsideAgent): void {
  const { name, turn, latch } = executor;
  const deadline = agentDeadline(executor);
  if (deadline !== undefined) {
    if (deadline > tx.moment.at) return;
    dismissAgent(tx, executor);
    tx.emit({ type: "announced", about: "news", executor: name, text: tx.words.agentHung(agent.name) });
    return;
  }

  const open = callsOwnedBy(tx.state, executor).filter(({ isJob }) => !isJob);
  const running = open.filter(({ startedAt }) => startedAt !== undefined);
  const held = agent.abilities?.freeze === true && (latch !== undefined || isUnderSuspicion(tx.state, executor));
  const stepIsEnding = running.some(({ cancelled }) => cancelled) && (latch !== undefined || !canCancelStep(agent));
  // One that cannot be frozen is paused between its calls, where a cancel loses only a request.
  const isDue = latch ? open.length === 0 : mustBreakIn(tx, executor, agent, running);

  if (turn?.ending || stepIsEnding || (isDue && !held)) cancelPrompt(tx, executor, agent, running);
  else if (held !== (agent.frozen ?? false)) setAgentFrozen(tx, executor, held);
  else {
    if (!latch) steer(tx, executor);
    if (open.length === 0) startThinking(tx, executor);
  }
}

/** Whether something in the inbox is worth the agent's whole prompt. A plain supplement never is. */
function mustBreakIn({ state }: Transition, executor: Executor, agent: OutsideAgent, running: Call[]): boolean {
  const opening = unreadPrompt(agent);
  return executor.inbox.some((entry) => {
    if (!entry.forbidding && entry.timing !== "now") return false;
    if (opening?.entries.includes(entry.id)) return false;
    if (entry.forbidding && !agent.abilities?.steer) return true;
    const remark = entry.source === "user" ? remarkWithId(state, entry.id) : undefined;
    if (remark && entry.forbidding && running.some(({ traits }) => forbidsDeed(remark, traits?.deeds))) return true;
    if (entry.timing !== "now") return false;
    const isOnItsWay =
      isHanded(executor, entry.id) && (remark?.way === "step-cancelled" || remark?.way === "backgrounded");
    // A void call is `tendCall`'s to end, which minds the guard.
    if (isOnItsWay || running.some(({ id, cancelled }) => cancelled || id === entry.cancels)) return false;
    return running.length === 0 || entry.cancels !== undefined || remark?.hearing?.now === true;
  });
}

function cancelPrompt(tx: Transition, executor: Executor, agent: OutsideAgent, running: Call[]): void {
  if (agent.frozen) setAgentFrozen(tx, executor, false);
  tx.emit({ type: "prompt-cancelled", executor: executor.name });
  tx.urgent.push({ type: "agent-cancel", executor: executor.name });
  if (executor.request) dropRequest(tx, executor, executor.request.id);
  for (const call of running) cancelCall(tx, call, executor.latch ? "stop" : "redirect");
  const causes = executor.inbox.filter(({ timing, forbidding }) => timing === "now" || forbidding);
  if (!executor.latch) noteWay(tx, causes, "interrupted");
}
