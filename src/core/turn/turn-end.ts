import type { CallOutcome, Latch, TurnOutcome } from "../../protocol/events.ts";
import { textOf } from "../../protocol/model.ts";
import { callWithId, lastWords, parentOf, remarkWithId } from "../../state/queries.ts";
import type { Executor } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { finishCall } from "./call-end.ts";

const QUESTION_IN_PROSE = /[?？][\s*_`"'”）)]*$/m;
const CLOSING_CHARACTERS = 400;

/** By default only what the user says from now on can open it. A pause never softens a stop. */
export function closeLatch(
  tx: Transition,
  executor: Executor,
  kind: Latch["kind"],
  openFrom = tx.state.remarks.size + 1,
): void {
  const { latch } = executor;
  const kept = kind === "paused" && latch ? latch.kind : kind;
  tx.emit({
    type: "latched",
    executor: executor.name,
    latch: { kind: kept, openFrom: Math.max(openFrom, latch?.openFrom ?? 0) },
  });
}

/** The latch keeps the queue from burning through a failure that would only repeat. */
export function fail(tx: Transition, executor: Executor, reason: string): void {
  closeLatch(tx, executor, "failed");
  if (executor.turn) endTurn(tx, executor, "failed", reason);
  if (executor.serves) retire(tx, executor, reason);
  else
    tx.emit({
      type: "announced",
      about: "failed",
      executor: executor.name,
      text: tx.words.failed(executor.name, reason),
    });
}

export function endTurn(tx: Transition, executor: Executor, outcome: TurnOutcome, reason?: string): void {
  const { name, turn, worktree } = executor;
  if (!turn) return;
  tx.emit({ type: "turn-ended", executor: name, turn: turn.id, outcome, reason });
  if (worktree && executor.errand === "collecting") tx.effects.push({ type: "collect", executor: name, worktree });
  if (outcome !== "done" || executor.serves) return;

  const last = executor.history.at(-1);
  const closing = (last?.role === "assistant" ? textOf(last) : "").slice(-CLOSING_CHARACTERS).toWellFormed();
  if (QUESTION_IN_PROSE.test(closing)) {
    tx.emit({ type: "asked", executor: name, question: closing });
    tx.emit({ type: "announced", about: "needs-you", executor: name, text: tx.words.needsAnswer(name) });
  } else tx.emit({ type: "announced", about: "finished", executor: name, text: tx.words.finished(name) });
}

/** A subagent lives for one turn. */
export function isSpent({ serves, turn, task, latch }: Executor): boolean {
  return serves !== undefined && !turn && (task !== undefined || (latch !== undefined && latch.kind !== "paused"));
}

/** Gives the subagent's result to the call that waits for it, and what it has not read to its parent. */
export function retire(tx: Transition, subagent: Executor, failure?: string): void {
  const parent = parentOf(tx.state, subagent);
  if (!parent || !subagent.serves) return;

  for (const entry of subagent.inbox) {
    if (entry.source !== "user") continue;
    const { holders, takenFor = [], doubtful } = remarkWithId(tx.state, entry.id);
    if (!holders.includes(parent.name))
      tx.emit({ type: "queued", executor: parent.name, entry: { ...entry, cancels: undefined, answers: undefined } });
    const heirs = new Set(holders.map((holder) => (holder === subagent.name ? parent.name : holder)));
    tx.emit({ type: "receipt", remark: entry.id, takenFor, holders: [...heirs], doubtful });
  }
  tx.emit({ type: "retired", executor: subagent.name });

  const said = lastWords(subagent);
  const [outcome, text]: [CallOutcome, string] =
    subagent.task?.outcome === "done"
      ? ["done", said]
      : failure === undefined
        ? ["interrupted", `The subagent's last words: ${said || "(none)"}`]
        : ["failed", `The subagent failed: ${failure}`];
  finishCall(tx, callWithId(tx.state, subagent.serves), outcome, text);
}
