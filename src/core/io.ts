import type { Command } from "../protocol/commands.ts";
import type { Consultation, ModelSwitch, Opening } from "../protocol/events.ts";
import type { ExecutorName, RemarkId, StepId } from "../protocol/ids.ts";
import type { ModelOutcome, ModelRequest, ToolCall, ToolSpec } from "../protocol/model.ts";
import type { UndoneFile, Worktree, WorktreeResult } from "../protocol/ports.ts";
import type { Role } from "../protocol/settings.ts";
import type { CallTraits, FileEdit, ToolResult } from "../protocol/tool.ts";
import type { TriageCase, TriageContext, Verdict } from "../protocol/verdict.ts";
import type { LiveSteps } from "../state/live.ts";
import type { Question } from "../state/room.ts";

/** All that the core may know of the world outside the room's state. */
export interface Moment {
  at: number;
  live: LiveSteps;
  /** Offline triage. It runs inside the transition, so that a stop is heard and carried out in one. */
  read(text: string, context: TriageContext): Verdict;
}

/** A command, or the outcome of an effect. An outcome for a step that has already ended is ignored. */
export type Input =
  | { type: "command"; command: Command }
  | { type: "open"; opening: Opening }
  | { type: "leave" }
  | { type: "close" }
  /** The time given by `nextDeadline` has come. */
  | { type: "tick" }
  | { type: "model-done"; step: StepId; outcome: ModelOutcome }
  | { type: "inspected"; step: StepId; traits: CallTraits }
  /** Also reports a call that could not be inspected. */
  | { type: "tool-done"; step: StepId; result: ToolResult }
  | { type: "verdict"; remark: RemarkId; verdict?: Verdict }
  | { type: "consulted"; consultation: Consultation }
  | { type: "reply"; remark: RemarkId; text: string; by: "room" | "model" }
  | { type: "answered"; remark: RemarkId }
  | { type: "equipped"; tools: ToolSpec[] }
  | { type: "news"; text: string }
  | { type: "diffed"; remark: RemarkId; diff?: string; error?: string }
  | { type: "undone"; remark: RemarkId; executor: ExecutorName; files: UndoneFile[] }
  | { type: "model-switched"; remark?: RemarkId; switched?: ModelSwitch; error?: string }
  | { type: "forked"; executor: ExecutorName; worktree?: Worktree; error?: string }
  | { type: "collected"; executor: ExecutorName; result?: WorktreeResult; error?: string };

/** Performed at once: these only end or halt things, or say no, and so never wait for the journal. */
export type UrgentEffect =
  | { type: "abort"; step: StepId }
  | { type: "freeze"; step: StepId }
  | { type: "hush"; remark: RemarkId }
  | { type: "refuse"; message: string; id?: string };

/** Performed only once the events before it are on disk. */
export type Effect =
  | { type: "request"; step: StepId; request: ModelRequest }
  | { type: "inspect"; step: StepId; call: ToolCall; workspace: string }
  | { type: "run"; step: StepId; call: ToolCall; workspace: string }
  | { type: "thaw"; step: StepId }
  | { type: "consult"; remark: RemarkId; text: string; context: TriageContext }
  | { type: "answer"; question: Question }
  | { type: "fork"; executor: ExecutorName }
  | { type: "collect"; executor: ExecutorName; worktree: Worktree }
  | { type: "diff"; remark: RemarkId; workspace: string; edits: FileEdit[]; base?: string }
  | { type: "undo"; remark: RemarkId; executor: ExecutorName; workspace: string; edits: FileEdit[] }
  | { type: "switch-model"; remark?: RemarkId; role: Role; name: string }
  | { type: "learn"; correction: TriageCase };
