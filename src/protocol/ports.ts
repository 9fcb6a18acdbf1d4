import type { ExecutorName } from "./ids.ts";
import type { ModelOutcome, ModelRequest } from "./model.ts";
import type { TriageCase, TriageContext, Verdict } from "./verdict.ts";

/** Puts one request to a model on someone's behalf. The caller of the port picks the model and sets the deadline. */
export type Ask = (request: ModelRequest) => Promise<ModelOutcome>;

export interface Triage {
  /** The offline tiers. Quick, free of I/O, and never throws. */
  read(text: string, context: TriageContext): Verdict;
  /** Asks a language model about a remark that `read` was unsure of. Undefined when it gives no usable verdict. */
  consult(text: string, context: TriageContext, ask: Ask): Promise<Verdict | undefined>;
  /** From now on, reads this remark during this command as the user corrected it. */
  learn(correction: TriageCase): void;
}

/** An append-only log with one writer. */
export interface Journal<Event> {
  /** Stores the events durably, all or none. After a throw the journal is as it was, and may be appended to again. */
  append(events: readonly Event[]): void;
  close(): void;
}

export interface Worktree {
  /** Where the executor works: the workspace's counterpart inside the worktree. */
  path: string;
  branch: string;
  /** The commit that it started from, which holds the workspace's uncommitted changes too. */
  base: string;
}

export interface WorktreeResult {
  /** The changed files, as `git diff --stat` prints them. */
  summary: string;
  /** A shell command that brings the changes into the workspace. */
  merge: string;
}

export interface Worktrees {
  /** Undefined when the workspace is not in a git repository. */
  fork(executor: ExecutorName): Promise<Worktree | undefined>;
  /** Saves the executor's work on its branch. Undefined when there is nothing to merge. */
  collect(worktree: Worktree): Promise<WorktreeResult | undefined>;
}
