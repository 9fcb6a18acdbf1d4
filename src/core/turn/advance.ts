import type { Entry } from "../../protocol/inbox.ts";
import { headline } from "../../protocol/text.ts";
import type { Executor, Turn } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { isFull, startCompaction } from "./compaction.ts";
import { dueEntries, hasReasonToWork, hasUrgent, openingEntries } from "./inbox.ts";
import { systemPrompt } from "./prompt.ts";
import { asTheyStand, wrapEntries } from "./reminder.ts";
import { dropRequest, startRequest } from "./request.ts";
import { openCall } from "./round.ts";
import { endTurn, isSpent, retire } from "./turn-end.ts";
import { findWorkplace } from "./workplace.ts";

const TASK_TITLE_CHARACTERS = 200;

/** Takes the executor's next step, if one is due. An open call is `tendCall`'s business. */
export function advance(tx: Transition, executor: Executor): void {
  const { turn, request } = executor;
  if (executor.call || executor.errand) return;

  if (request) {
    const outdated = request.compacts
      ? executor.compaction !== "wanted"
      : turn?.ending || (hasUrgent(executor) && !executor.latch);
    if (outdated) dropRequest(tx, executor, request.id);
  } else if (turn?.ending) {
    if (executor.round.length > 0) openCall(tx, executor);
    else endTurn(tx, executor, turn.ending);
  } else if (isSpent(executor)) retire(tx, executor);
  else if (executor.latch?.kind === "paused" || (executor.retry && executor.retry.at > tx.moment.at)) return;
  else if (executor.round.length > 0) openCall(tx, executor);
  else if (executor.compaction === "wanted") startCompaction(tx, executor);
  else if (turn) crossBoundary(tx, executor, turn);
  else if (!executor.latch) startTurn(tx, executor);
}

/** Checking the inbox and ending the turn are one step, so no remark can slip between them. */
function crossBoundary(tx: Transition, executor: Executor, turn: Turn): void {
  if (turn.answered && !hasReasonToWork(executor)) {
    if (tx.state.pending.length === 0) endTurn(tx, executor, "done");
  } else if (!wantCompaction(tx, executor)) {
    const entries = dueEntries(executor, tx.state.settings.delivery);
    ask(tx, executor, entries, wrapEntries(entries, false));
  }
}

function startTurn(tx: Transition, executor: Executor): void {
  const entries = openingEntries(executor, tx.state.settings.delivery);
  if (entries.length === 0 || findWorkplace(tx, executor) || wantCompaction(tx, executor)) return;

  const system = systemPrompt(tx.state, executor);
  if (system !== executor.system) tx.emit({ type: "briefed", executor: executor.name, system });
  const text = wrapEntries(entries, true, executor.task?.outcome === "stopped");
  beginTurn(tx, executor, entries);
  ask(tx, executor, entries, text);
}

export function beginTurn(tx: Transition, executor: Executor, entries: Entry[]): void {
  const orders = asTheyStand(entries).filter(({ source }) => source === "user" || source === "parent");
  const order = orders.find(({ beforeStop }) => !beforeStop) ?? orders[0] ?? entries[0];
  const carriesOn = order?.source === "job" || entries.some(({ resumes }) => resumes);
  const resumes = carriesOn || entries.some(({ answers }) => answers);
  const title = headline(order?.text ?? "", TASK_TITLE_CHARACTERS);
  const last = resumes ? executor.task?.title : undefined;
  // The reply to "anything else?" may be a "yes" or a whole new task, so both are named.
  const task = last === undefined ? title : carriesOn ? last : headline(`${title} ← ${last}`, TASK_TITLE_CHARACTERS);
  tx.emit({ type: "turn-started", executor: executor.name, turn: `t${tx.state.counts.turns + 1}`, task, resumes });
}

function wantCompaction(tx: Transition, executor: Executor): boolean {
  const full = isFull(executor, tx.state.settings.contextWindow);
  if (full) tx.emit({ type: "compaction-wanted", executor: executor.name, cause: "full" });
  return full;
}

function ask(tx: Transition, executor: Executor, entries: Entry[], text: string): void {
  if (entries.length > 0)
    tx.emit({ type: "delivered", executor: executor.name, entries: entries.map(({ id }) => id), text });
  startRequest(tx, executor);
}
