import type { Abilities, Way } from "../protocol/agent.ts";
import type { CancelCause, Hearing, Latch, Opening, Scene, Taking, TurnOutcome } from "../protocol/events.ts";
import { type EntryId, type ExecutorName, MAIN, type RemarkId, type StepId, type TurnId } from "../protocol/ids.ts";
import type { Entry, Exchange } from "../protocol/inbox.ts";
import type { Image, Message, ToolCall, Usage } from "../protocol/model.ts";
import type { Worktree } from "../protocol/ports.ts";
import { DEFAULT_SETTINGS, type Settings } from "../protocol/settings.ts";
import type { CallTraits, FileEdit } from "../protocol/tool.ts";
import type { StopScope, Verdict } from "../protocol/verdict.ts";
import { NO_USAGE } from "./usage.ts";

export interface Remark {
  id: RemarkId;
  /** Its place in the order spoken, from 1. An edit that is heard anew falls between the latest remark and the next. */
  number: number;
  text: string;
  images?: Image[];
  at: number;
  scene: Scene;
  hearing?: Hearing;
  verdict?: Verdict;
  /** While set, the verdict is only a lean. */
  doubtUntil?: number;
  takenFor?: Taking[];
  routedAt?: number;
  doubtful?: boolean;
  holders: ExecutorName[];
  readBy: ExecutorName[];
  readAt?: number;
  withdrawn?: boolean;
  way?: Way;
}

/** A tool call that has not ended: an executor's running step, or a job. */
export interface Call {
  id: StepId;
  executor: ExecutorName;
  toolCall: ToolCall;
  /** Unknown until the tool has inspected the call. */
  traits?: CallTraits;
  approval?: "asked" | "given";
  startedAt?: number;
  isJob: boolean;
  /** An outside agent runs it, and knows it by the id in `toolCall`. */
  outside?: boolean;
  /** The `!command` that it carries out, when it is the user's own. */
  remark?: RemarkId;
  frozenAt?: number;
  frozenMs: number;
  /** These two are read off the call's own clock, which stands still while it is frozen. */
  awaitedSince?: number;
  guardedSince?: number;
  cancelled?: CancelCause;
}

export interface Turn {
  id: TurnId;
  startedAt: number;
  /** The model's last answer asked for no tool, so only a remark can prolong the turn. */
  answered: boolean;
  /** It ends this way as soon as its running call has. */
  ending?: TurnOutcome;
}

export interface OutsideAgent {
  name: string;
  /** Absent while it does not run. */
  link?: "starting" | "ready";
  session?: string;
  abilities?: Abilities;
  /** Its session holds the executor's history. */
  briefed?: boolean;
  frozen?: boolean;
  prompt?: { cancelledAt?: number };
  /** Messages that it has been sent and has yet to read. */
  handed: { id: string; entries: EntryId[]; text: string; steers: boolean; unsure?: boolean }[];
  maybeSeen: EntryId[];
}

export interface Executor {
  name: ExecutorName;
  /** Absent for the built-in executor. */
  agent?: OutsideAgent;
  /** For a subagent: the call of its parent's that waits for it. */
  serves?: StepId;
  /** Unknown until it has been given a place to work. */
  workspace?: string;
  worktree?: Worktree;
  /** Its worktree is being made, its result saved, or its edits taken back. */
  errand?: "placing" | "collecting" | "undoing";
  /** The file edits that `/undo` can take back, its subagents' included, turn by turn. */
  edits: { turn?: TurnId; files: FileEdit[] }[];
  system?: string;
  /** Exactly what its model is shown. For an outside agent, what Posy saw of that. */
  history: Message[];
  /** Roughly how many tokens the history comes to. */
  contextTokens: number;
  inbox: Entry[];
  latch?: Latch;
  question?: { text: string /** Only a remark with this number or later can answer it. */; answerFrom: number };

  /** The present task, or the last. */
  task?: { title: string /** The user's words about it, for compaction. */; words: string[]; outcome?: TurnOutcome };
  prohibitions: string[];
  turn?: Turn;
  /** The tool round's calls that are yet to be opened. */
  round: ToolCall[];
  call?: StepId;
  request?: { id: StepId; startedAt: number; compacts: boolean };
  retry?: { at: number; attempts: number; overflows: number; reason: string };
  /** `fresh`: nothing has been answered since the last compaction, so another would gain nothing. */
  compaction?: "wanted" | "fresh";
}

export interface RoomState {
  opening?: Opening;
  settings: Settings;
  /** The executor that hears the user in direct mode. Otherwise reception does. */
  seat?: ExecutorName;
  executors: Map<ExecutorName, Executor>;
  calls: Map<StepId, Call>;
  grants: string[];

  remarks: Map<RemarkId, Remark>;
  /** Remarks whose verdict is yet to be applied, in the order spoken. */
  pending: RemarkId[];
  /** Remarks that reception is answering. */
  answering: RemarkId[];
  /** The last remark that was more than a control. */
  lastRemark?: RemarkId;
  lastOrder?: { number: number; executor: ExecutorName };
  lastReply?: string;
  /** Reception's bounded conversation. */
  exchanges: (Exchange & { number: number })[];
  /** Stops that wait for their steps to end before Posy says "stopped". */
  stops: { remark?: RemarkId; scope: StopScope; steps: StepId[] }[];

  usage: { executor: Usage; reception: Usage };
  counts: { turns: number; steps: number; notices: number; messages: number };
  idle: boolean;
}

export function newExecutor(name: ExecutorName): Executor {
  return { name, history: [], contextTokens: 0, inbox: [], edits: [], prohibitions: [], round: [] };
}

export function newRoomState(): RoomState {
  return {
    settings: { ...DEFAULT_SETTINGS },
    executors: new Map([[MAIN, newExecutor(MAIN)]]),
    calls: new Map(),
    grants: [],
    remarks: new Map(),
    pending: [],
    answering: [],
    exchanges: [],
    stops: [],
    usage: { executor: { ...NO_USAGE }, reception: { ...NO_USAGE } },
    counts: { turns: 0, steps: 0, notices: 0, messages: 0 },
    idle: true,
  };
}
