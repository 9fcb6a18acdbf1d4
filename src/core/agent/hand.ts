import type { Way } from "../../protocol/agent.ts";
import type { Entry } from "../../protocol/inbox.ts";
import { agentOf, imagesFor, remarkWithId } from "../../state/queries.ts";
import type { Call, Executor, OutsideAgent } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { dueEntries } from "../turn/inbox.ts";
import { IN_A_WORKTREE } from "../turn/prompt.ts";
import { recordOfWork, wordEntries } from "./wording.ts";

/** Ending one call is of use only if the reason can reach the agent in the same turn. */
export function canCancelStep({ abilities }: OutsideAgent): boolean {
  return abilities?.cancelStep === true && abilities.steer;
}

export function unreadPrompt({ handed }: OutsideAgent): OutsideAgent["handed"][number] | undefined {
  return handed.find(({ steers }) => !steers);
}

export function prompt(tx: Transition, executor: Executor, entries: Entry[], cutShort: boolean): void {
  const agent = agentOf(tx.state, executor.name);
  const text = wordEntries(entries, agent.maybeSeen, cutShort);
  const briefing = agent.briefed ? [] : [executor.worktree && IN_A_WORKTREE, recordOfWork(executor)];
  hand(tx, executor, entries, text, false, briefing.filter(Boolean).join("\n\n") || undefined);
}

/** Hands over what is due, in the middle of a turn. Where the agent cannot take it, it waits. */
export function steer(tx: Transition, executor: Executor): void {
  const agent = agentOf(tx.state, executor.name);
  const handed = new Set(agent.handed.flatMap(({ entries }) => entries));
  const fresh = dueEntries(executor, tx.state.settings.delivery).filter(({ id }) => !handed.has(id));
  if (fresh.every(({ timing }) => timing === "quiet")) return;
  noteWay(tx, fresh, agent.abilities?.steer ? "steered" : "waits");
  if (agent.abilities?.steer) hand(tx, executor, fresh, wordEntries(fresh, agent.maybeSeen, false), true);
}

/** Ends or detaches one call of the agent's. The words go first, so that it cannot move on without them. */
export function clearWay(tx: Transition, executor: Executor, call: Call, way: "step-cancelled" | "backgrounded"): void {
  const agent = agentOf(tx.state, executor.name);
  if (agent.prompt?.cancelledAt !== undefined || executor.turn?.ending || executor.latch) return;
  if (way === "step-cancelled" && !canCancelStep(agent)) return;
  steer(tx, executor);
  noteWay(
    tx,
    executor.inbox.filter(({ timing }) => timing === "now" || (way === "backgrounded" && timing === "boundary")),
    way,
  );
  tx.effects.push({ type: "agent-clear", executor: executor.name, id: call.toolCall.id, way });
}

export function noteWay(tx: Transition, entries: Entry[], way: Way): void {
  for (const { source, id } of entries)
    if (source === "user" && remarkWithId(tx.state, id).way !== way) tx.emit({ type: "carried", remark: id, way });
}

function hand(
  tx: Transition,
  { name }: Executor,
  entries: Entry[],
  text: string,
  steers: boolean,
  record?: string,
): void {
  const message = `m${tx.state.counts.messages + 1}`;
  const images = entries.flatMap((entry) => imagesFor(tx.state, entry));
  tx.emit({ type: "handed", executor: name, message, entries: entries.map(({ id }) => id), text, steers, record });
  const whole = record === undefined ? text : `${record}\n\n${text}`;
  tx.effects.push({ type: "agent-hand", executor: name, message, text: whole, images, steers });
}

export function onHandSettled(tx: Transition, executor: Executor, message: string, read: boolean): void {
  const handed = agentOf(tx.state, executor.name).handed.find(({ id }) => id === message);
  if (!handed) return;
  tx.emit({ type: "hand-settled", executor: executor.name, message, read });
  const entries = handed.entries.filter((id) => executor.inbox.some((entry) => entry.id === id));
  if (read) tx.emit({ type: "delivered", executor: executor.name, entries, text: handed.text });
}
