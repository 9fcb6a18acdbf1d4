import type { ExecutorName } from "./ids.ts";

export const ACT_KINDS = ["stop", "redirect", "supplement", "question", "status", "delegate"] as const;
export type ActKind = (typeof ACT_KINDS)[number];

export const STOP_SCOPES = ["session", "turn", "step", "pause"] as const;
export type StopScope = (typeof STOP_SCOPES)[number];

/** One purpose of a remark. */
export interface Act {
  kind: ActKind;
  /** How far a stop reaches. The default is `session`. */
  scope?: StopScope;
  target?: ExecutorName;
  /** A supplement that waits until the present task is done. */
  afterwards?: boolean;
  /** A supplement that rules out something the executor might be about to do. */
  forbidding?: boolean;
}

/**
 * A form of words that the room handles by itself, whatever the acts say.
 * - `stop-word`: the whole remark is a stop or pause word, perhaps with an executor's name.
 * - `continue`, `never-mind`: the whole remark is that control.
 * - `amends`: a fragment that finishes the last remark, or that remark sent again with an edit.
 * - `progress`: a status question that live state answers in full, so no model need follow up.
 * - `parallel`: a delegation that asks to be done beside the present work.
 */
export type Cue = "stop-word" | "continue" | "never-mind" | "amends" | "progress" | "parallel";

/** Triage's reading of a remark. */
export interface Verdict {
  /** At least one, in the order spoken. When the verdict is not sure, they are its lean. */
  acts: Act[];
  /** Posy would act on this without asking a model. */
  sure: boolean;
  by: "rules" | "embedded" | "model" | "user";
  confidence?: number;
  cue?: Cue;
}

export interface ExecutorContext {
  name: ExecutorName;
  /** `null` when the executor is idle. */
  task: string | null;
  /** The command or tool in flight (`npm test`, `Edit src/a.ts`), or `null` while the model generates. */
  running: string | null;
  background?: string[];
}

/** What was going on when the user spoke. */
export interface TriageContext {
  executors: ExecutorContext[];
  lastReply?: string;
  /** The user's previous remark, when it is recent enough to be amended. */
  lastRemark?: string;
}

/** A remark with its right acts: one line of a case file. */
export interface TriageCase {
  text: string;
  context: TriageContext;
  acts: Act[];
  tags?: string[];
}
