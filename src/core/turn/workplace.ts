import type { Worktree, WorktreeResult } from "../../protocol/ports.ts";
import type { Executor } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { fail } from "./turn-end.ts";

/** True if the executor must first wait for a place to work: any beside `main` may get a worktree. */
export function findWorkplace(tx: Transition, executor: Executor): boolean {
  if (executor.workspace !== undefined) return false;
  tx.emit({ type: "placing", executor: executor.name });
  tx.effects.push({ type: "fork", executor: executor.name });
  return true;
}

export function onForked(
  tx: Transition,
  executor: Executor,
  { worktree, error }: { worktree?: Worktree; error?: string },
): void {
  const { name } = executor;
  const workspace = error === undefined ? (worktree?.path ?? tx.state.opening?.workspace) : undefined;
  tx.emit({ type: "placed", executor: name, workspace, worktree });
  if (error !== undefined) fail(tx, executor, error);
  else if (worktree)
    tx.emit({ type: "announced", about: "news", executor: name, text: tx.words.worktree(name, worktree.path) });
}

export function onCollected(
  tx: Transition,
  executor: Executor,
  { result, error }: { result?: WorktreeResult; error?: string },
): void {
  const { name, workspace = "" } = executor;
  tx.emit({ type: "collected", executor: name, result });
  if (error !== undefined)
    tx.emit({
      type: "announced",
      about: "failed",
      executor: name,
      text: tx.words.notCollected(name, workspace, error),
    });
  else if (result)
    tx.emit({
      type: "announced",
      about: "news",
      executor: name,
      text: tx.words.toMerge(name, result.summary, result.merge),
    });
}
