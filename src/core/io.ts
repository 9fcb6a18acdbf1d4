import type { Abilities, AgentCall, AgentReport } from "../protocol/agent.ts";
import type { Command } from "../protocol/commands.ts";
import type { Consultation, ModelSwitch, Opening } from "../protocol/events.ts";
import type { ExecutorName, RemarkId, StepId } from "../protocol/ids.ts";
import type { Image, ModelOutcome, ModelRequest, ToolCall, ToolSpec, Usage } from "../protocol/model.ts";
import type { UndoneFile, Worktree, WorktreeResult } from "../protocol/ports.ts";
import type { Role } from "../protocol/settings.ts";
import type { CallTraits, FileEdit, ToolResult } from "../protocol/tool.ts";
import type { TriageCase, TriageContext, Verdict } from "../protocol/verdict.ts";
import type { LiveSteps } from "../state/live.ts";
import type { Question } from "../state/room.ts";

/** All that the core may know of the world outside the room's state. */
export interface Moment {
  at: number;
  live: Pick<LiveSteps, "get">;
  /** Offline triage. It runs inside the transition, so that a stop is heard and carried out in one. */
  read(text: string, context: TriageContext): Verdict;
}

/** A command, or the outcome of an effect. An outcome for a step that has already ended is ignored. */
export type Input =
  | { type: "command"; command: Command }
  /** `agent` is who is to be `main` from now on. Without it, `main` stays who it was. */
  | { type: "open"; opening: Opening; agent?: string }
  | { type: "agent"; executor: ExecutorName; input: AgentInput }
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
  | UrgentAgentEffect
  | { type: "abort"; step: StepId }
  | { type: "freeze"; step: StepId }
  | { type: "hush"; remark: RemarkId }
  | { type: "refuse"; message: string; id?: string };

/** Performed only once the events before it are on disk. */
export type Effect =
  | AgentEffect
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

/** What an outside agent has done. */
export type AgentInput =
  | { kind: "ready"; session?: string; abilities: Abilities }
  | { kind: "gone"; reason: string }
  | { kind: "settled"; message: string; read: boolean }
  | { kind: "speaks" }
  /** Unless it asks for leave, the call is running already. */
  | { kind: "call"; call: AgentCall; traits: CallTraits; asks: boolean }
  | ({ kind: "result" } & Omit<Extract<AgentReport, { type: "result" }>, "type">)
  | { kind: "prompt-done"; usage?: Usage; error?: string };

export type UrgentAgentEffect = { executor: ExecutorName } & (
  | { type: "agent-cancel" }
  | { type: "agent-deny"; id: string }
  | { type: "agent-end-job"; id: string }
  | { type: "agent-freeze"; frozen: boolean }
  | { type: "agent-dismiss" }
);

export type AgentEffect = { executor: ExecutorName } & (
  | { type: "agent-start"; agent: string; workspace: string; resume?: string }
  | { type: "agent-hand"; message: string; text: string; images: Image[]; steers: boolean }
  | { type: "agent-allow"; id: string }
  | { type: "agent-clear"; id: string; way: "step-cancelled" | "backgrounded" }
);
