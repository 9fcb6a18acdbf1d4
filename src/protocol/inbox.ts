import type { EntryId, RemarkId, StepId } from "./ids.ts";

/**
 * - `now`: the executor reads it before it starts anything else, and does not wait for the running step.
 * - `boundary`: at the next boundary. It starts a turn if none is running.
 * - `afterwards`: as a turn of its own, once the present one is over.
 * - `quiet`: at the next boundary, but it neither starts nor prolongs a turn.
 */
export type Timing = "now" | "boundary" | "afterwards" | "quiet";

/** A question that reception answered. */
export interface Exchange {
  question: string;
  answer: string;
  /** The question's id, if it came with images. They go along with it. */
  pictured?: RemarkId;
}

/** A remark or a notice, waiting in one executor's inbox. */
export interface Entry {
  id: EntryId;
  /** `parent` is the executor that briefs a subagent; `room` is Posy itself. */
  source: "user" | "parent" | "job" | "outside" | "room";
  /** Which job or outside sender. */
  from?: string;
  text: string;
  timing: Timing;
  /** The step that a redirect makes void. */
  cancels?: StepId;
  /** The step must end however near to done it is. */
  unguarded?: boolean;
  forbidding?: boolean;
  /** It answers the executor's open question. */
  answers?: boolean;
  /** It takes up the unfinished task again. */
  resumes?: boolean;
  /** It was still unread when the user stopped the work. */
  beforeStop?: boolean;
  amends?: RemarkId;
  /** What the user and reception said just before, when the remark leans on it. */
  exchanges?: Exchange[];
}
