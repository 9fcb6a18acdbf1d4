import type { ExecutorName } from "./ids.ts";
import type { ModelOutcome, ModelRequest } from "./model.ts";
import type { FileEdit } from "./tool.ts";
import type { TriageCase, TriageContext, Verdict } from "./verdict.ts";

/** Puts one request to a model on someone's behalf. The caller of the port picks the model and sets the deadline. */
export type Ask = (request: ModelRequest) => Promise<ModelOutcome>;

export interface Triage {
  /** The offline tiers. Quick, free of I/O, and never throws. */
  read(text: string, context: TriageContext): Verdict;
  /** The context has changed. It may be read ahead, which halves the time of the next `read`. */
  anticipate?(contextNow: () => TriageContext): void;
  /** Asks a language model about a remark that `read` was unsure of. Undefined when it gives no usable verdict. */
  consult(text: string, context: TriageContext, ask: Ask): Promise<Verdict | undefined>;
  /** The same, for a decision model. */
  askQuestions(text: string, context: TriageContext, ask: Ask): Promise<Verdict | undefined>;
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

export interface UndoneFile {
  path: string;
  /** `merged` keeps what was changed in the file since. `clash` and `failed` leave the file as it is. */
  result: "restored" | "removed" | "merged" | "clash" | "failed";
  /** For a clash, where the text from before the edits is kept. For a failure, its cause. */
  detail?: string;
}

export interface Changes {
  /** All that differs from the commit `base`, by default the last one. Outside git, what the edits have changed. */
  diff(workspace: string, edits: FileEdit[], base?: string): Promise<string>;
  /** Takes the edits back, and never what has been changed since. Never rejects. */
  undo(workspace: string, edits: FileEdit[]): Promise<UndoneFile[]>;
}
