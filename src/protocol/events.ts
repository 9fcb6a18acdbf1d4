import type { Abilities, Way } from "./agent.ts";
import type { EntryId, ExecutorName, RemarkId, StepId, TurnId } from "./ids.ts";
import type { Entry } from "./inbox.ts";
import type {
  AssistantMessage,
  Image,
  ModelFailure,
  ModelOutcome,
  ModelRequest,
  ToolCall,
  ToolSpec,
  Usage,
} from "./model.ts";
import type { UndoneFile, Worktree, WorktreeResult } from "./ports.ts";
import type { Language, Role, Settings } from "./settings.ts";
import type { CallTraits, Consent, Decision, FileEdit } from "./tool.ts";
import type { Act, StopScope, TriageContext, Verdict } from "./verdict.ts";

/** How things stood when the user spoke, which fixes a remark's recipient and the step it may cancel. */
export interface Scene {
  /** Who gets an order that picks out nobody. */
  focus: ExecutorName;
  steps: { executor: ExecutorName; step: StepId }[];
}

/** What the room made of a remark as it was said. Unlike the verdict, it is never revised. */
export interface Hearing {
  context: TriageContext;
  /** The remark with a mark in place of each paste, if it has any. */
  ownWords?: string;
  /** The user asked that it wait for nothing. */
  now?: boolean;
  /** The earlier remark that it finishes or corrects. */
  amends?: RemarkId;
  /** The earlier remark that a "never mind" takes back. */
  recalls?: RemarkId;
}

/** What a remark was taken for: its acts, or a form that the room handles before triage. */
export type Taking = Act | { kind: "command" | "continue" | "never-mind" | "answer" | "amendment" };

export interface Latch {
  kind: "paused" | "stopped" | "failed" | "interrupted";
  /** The number of the first remark that may open it: one spoken earlier never does. */
  openFrom: number;
}

export type TurnOutcome = "done" | "stopped" | "failed" | "interrupted";
export type CallOutcome = "done" | "failed" | "not-started" | "denied" | "interrupted" | "backgrounded";
/** `woken` is a wait that a remark cut short; `killed` is a job that its own executor ended. */
export type CancelCause = "redirect" | "stop" | "woken" | "killed" | "exit";

/** One request of reception's, with all that its model was shown. */
export interface Consultation {
  remark: RemarkId;
  purpose: "triage" | "answer";
  /** The request was put to this executor's model, after the first `length` messages of its history. */
  transcript?: { executor: ExecutorName; length: number };
  request: ModelRequest;
  outcome: ModelOutcome;
}

export interface Opening {
  workspace: string;
  models: { executor: string; reception?: string };
  tools: ToolSpec[];
  /** Facts and rules for the executors' system prompt. */
  instructions: string;
  settings: Partial<Settings>;
}

/** The user's switch of one role's model, and how the room's models stand after it. */
export interface ModelSwitch {
  role: Role;
  /** The base URL that the name belongs to, if it is not a provider's. */
  server?: string;
  models: Opening["models"];
  contextWindow: number;
}

/** Text that a screen shows as it is, and not as Markdown. */
export type ReplyFormat = "diff" | "output";

type RoomFact =
  | ({ type: "opened" } & Opening)
  | { type: "configured"; settings: Partial<Settings> }
  | ({ type: "models-changed" } & ModelSwitch)
  /** All the executors' tools, after a server has brought or withdrawn some. */
  | { type: "equipped"; tools: ToolSpec[] }
  | { type: "seated"; executor?: ExecutorName }
  | { type: "hired"; executor: ExecutorName /** A subagent's: the call it serves. */; serves?: StepId }
  | { type: "placing"; executor: ExecutorName }
  | { type: "placed"; executor: ExecutorName; workspace?: string; worktree?: Worktree }
  | { type: "collected"; executor: ExecutorName; result?: WorktreeResult }
  | { type: "undoing"; executor: ExecutorName }
  | { type: "undone"; executor: ExecutorName; files: UndoneFile[] }
  | { type: "retired"; executor: ExecutorName }
  | { type: "stopping"; remark?: RemarkId; scope: StopScope; steps: StepId[] }
  | { type: "stopped" }
  | { type: "announced"; about: "finished" | "failed" | "needs-you" | "news"; executor?: ExecutorName; text: string }
  | { type: "idle" };

type RemarkFact =
  | { type: "accepted"; remark: RemarkId; text: string; images?: Image[]; scene: Scene; language?: Language }
  /** With `until`, the verdict is a lean, and reception's model has until then to settle it. */
  | { type: "triaged"; remark: RemarkId; verdict: Verdict; until?: number; hearing?: Hearing }
  | { type: "receipt"; remark: RemarkId; takenFor: Taking[]; holders: ExecutorName[]; doubtful?: boolean }
  | { type: "overruled"; remark: RemarkId; act: Act }
  | { type: "queued"; executor: ExecutorName; entry: Entry }
  | { type: "delivered"; executor: ExecutorName; entries: EntryId[]; text: string }
  | { type: "withdrawn"; remark: RemarkId }
  /** With a `scene`, the remark leaves the inboxes and counts as said now. A new verdict follows. */
  | { type: "edited"; remark: RemarkId; text: string; ownWords?: string; scene?: Scene }
  | { type: "reordered"; remark: RemarkId; before?: EntryId }
  | { type: "promoted"; remark: RemarkId }
  | { type: "carried"; remark: RemarkId; way: Way }
  | { type: "answering"; remark: RemarkId }
  | ({ type: "consulted" } & Consultation)
  /** `failed` marks the answer to a slash command that was refused, or could not be carried out. */
  | { type: "reply"; remark: RemarkId; text: string; by: "room" | "model"; format?: ReplyFormat; failed?: boolean }
  | { type: "answered"; remark: RemarkId };

type TurnFact = { executor: ExecutorName } & (
  | { type: "briefed"; system: string }
  | { type: "turn-started"; turn: TurnId; task: string /** It carries on the unfinished task. */; resumes: boolean }
  | { type: "turn-ended"; turn: TurnId; outcome: TurnOutcome; reason?: string }
  | { type: "latched"; latch: Latch }
  | { type: "unlatched" }
  | { type: "asked"; question: string }
  | { type: "compaction-wanted"; cause: "asked" | "full" | "overflow" }
  /** A compaction carries its whole request. Any other is the executor's system prompt, tools and history. */
  | { type: "request-started"; step: StepId; compaction?: ModelRequest }
  | { type: "responded"; step: StepId; message: AssistantMessage; usage: Usage; cut?: boolean }
  | { type: "compacted"; step: StepId; text: string; usage: Usage }
  /** It has `usage` if the model did answer, but with nothing. */
  | { type: "request-failed"; step: StepId; failure: ModelFailure; retryAt?: number; usage?: Usage }
  /** Its model refused the images in its history, and would refuse every later request that held them. */
  | { type: "images-dropped" }
  /** `partial` is for display only: no model is shown it. */
  | { type: "request-dropped"; step: StepId; partial: string }
);

type CallFact = { executor: ExecutorName; step: StepId } & (
  | { type: "call-opened" /** An outside agent's call. Any other is the next of the round. */; outside?: ToolCall }
  | { type: "inspected"; traits: CallTraits }
  | { type: "approval-asked"; title: string; consent: Consent }
  | { type: "approval-given"; decision: Decision }
  | { type: "call-started"; title: string }
  | { type: "frozen" }
  | { type: "thawed" }
  | { type: "guarded"; progress: number }
  | { type: "cancelled"; cause: CancelCause }
  /** The one result that the model gets for the call. A `backgrounded` call lives on as a job. */
  | { type: "call-ended"; title: string; outcome: CallOutcome; text: string; diff?: string; edit?: FileEdit }
  | { type: "job-ended"; title: string; outcome: CallOutcome; text: string }
  /** The user's own `!command`, which runs as a job. The remark's reply holds its output. */
  | { type: "shell-started"; remark: RemarkId; command: string }
  | { type: "shell-ended"; remark: RemarkId; outcome: CallOutcome }
);

type AgentFact = { executor: ExecutorName } & (
  | { type: "agent-starting" }
  /** With no `agent`, the executor is Posy's own again, and `record` replaces its history. */
  | { type: "assigned"; agent?: string; record?: string }
  /** Work waits for it to have started. */
  | { type: "agent-awaited" }
  | { type: "agent-ready"; session?: string; abilities: Abilities }
  | { type: "agent-gone" }
  | { type: "agent-frozen"; frozen: boolean }
  /** Sent as a prompt or a steer, after `record`. Its entries stay in the inbox until they are `delivered`. */
  | { type: "handed"; message: string; entries: EntryId[]; text: string; steers: boolean; record?: string }
  /** Unless it was read, there is no telling whether it was. */
  | { type: "hand-settled"; message: string; read: boolean }
  | { type: "prompt-cancelled" }
  | { type: "prompt-ended"; answered: boolean; usage?: Usage }
);

/** A decision of the core's. */
export type Fact = RoomFact | RemarkFact | TurnFact | CallFact | AgentFact;

/** A fact and its time in epoch milliseconds, as the journal stores it. */
export type JournalEvent = Fact & { at: number };
export type EventOf<Type extends Fact["type"]> = Extract<JournalEvent, { type: Type }>;

/** Shown and then forgotten. */
export type LiveEvent =
  | { type: "delta"; step: StepId; text: string }
  | { type: "reply-delta"; remark: RemarkId; text: string }
  | { type: "output"; step: StepId; tail: string }
  | { type: "progress"; step: StepId; fraction?: number }
  /** A status line, sent while work runs. */
  | { type: "pulse"; text: string }
  /** A command was refused, and changed nothing; or the room itself is in trouble. */
  | { type: "error"; message: string; id?: string };

export type RoomEvent = JournalEvent | LiveEvent;
