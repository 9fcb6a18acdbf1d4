import type { CallOutcome, Taking, TurnOutcome } from "../../protocol/events.ts";
import type { ExecutorName, RemarkId, StepId } from "../../protocol/ids.ts";
import type { Usage } from "../../protocol/model.ts";
import type { TriageContext, Verdict } from "../../protocol/verdict.ts";

/** No executor's name can hold a colon. */
export const USER_LANE = ":user";
export const RECEPTION_LANE = ":reception";

/** All times are epoch milliseconds, and every list is in order of time. It is plain data, and is the JSON export. */
export interface Timeline {
  /** When the first thing that it shows happened: as a rule, the first remark. */
  start: number;
  end: number;
  lanes: Lane[];
  spans: Span[];
  marks: Mark[];
  links: Link[];
  remarks: RemarkStory[];
  /** Long stretches in which nothing was at work and nothing happened. */
  gaps: Stretch[];
  figures: RoomFigures;
}

export interface Stretch {
  start: number;
  end: number;
}

export interface Lane {
  /** One of the two constants, or an executor's name. */
  id: string;
  /** For a subagent: the executor that it works for. */
  parent?: ExecutorName;
  /** The most spans that it has had side by side. */
  rows: number;
}

export interface Span {
  kind: "turn" | "request" | "compaction" | "call" | "job" | "approval" | "hold" | "startup" | "triage" | "answer";
  lane: string;
  /** Spans of one row never overlap. A turn or a hold lies across the whole lane, and has none. */
  row?: number;
  start: number;
  /** Absent while it runs. */
  end?: number;
  title?: string;
  /** The start and end of its output. */
  text?: string;
  outcome?: CallOutcome | TurnOutcome;
  step?: StepId;
  usage?: Usage;
  /** A step that was ended unfinished: how long it had run, not counting the time that it was frozen. */
  discardedMs?: number;
  /** The remark that it serves, or that ended it. */
  remark?: RemarkId;
}

export interface Mark {
  kind: "verdict" | "reply" | "news" | "abort" | "hold" | "guard" | "background" | "skipped" | "notice" | "reopened";
  lane: string;
  at: number;
  title?: string;
  text?: string;
  remark?: RemarkId;
}

/** `delivery` runs from said to read, `stop` from said to stopped, and `look` is reception reading an executor's state. */
export interface Link {
  kind: "delivery" | "stop" | "look";
  remark: RemarkId;
  executor: ExecutorName;
  start: number;
  /** Absent until it arrives. */
  end?: number;
  /** The remark was taken back, or sent elsewhere, before it arrived. */
  withdrawn?: boolean;
}

export interface RemarkStory {
  id: RemarkId;
  at: number;
  /** As it was said, which is what triage read. */
  text: string;
  /** Its text after the user's last edit. */
  edited?: string;
  /** What triage was told. A command has none. */
  context?: TriageContext;
  verdict?: Verdict;
  takenFor?: Taking[];
  withdrawn?: boolean;
  replies: string[];
  figures: RemarkFigures;
}

/** Each delay counts from the remark's `accepted` event, and is absent if the thing has not happened. */
export interface RemarkFigures {
  /** To its first receipt or reply. */
  firstResponseMs?: number;
  /** To its first reply. */
  replyMs?: number;
  /** To its first reading by an executor. */
  readMs?: number;
  /** Until all that it asked had come about: every holder had read it, the work had stopped, a reply was given. */
  effectMs?: number;
  /** The run time of the requests and calls that it ended unfinished. */
  discardedMs: number;
  discardedSteps: number;
  /** Requests and calls that started while it lay unread in their executor's inbox. */
  stepsWhileUnread: number;
}

export interface RoomFigures {
  events: number;
  usage: { executor: Usage; reception: Usage };
  /** The time in which a turn ran without waiting for the user, or reception was judging or answering. */
  workingMs: number;
  /** The longest stretch of that time with no event. Live events count only where the fold was shown them. */
  longestSilenceMs: number;
  /** The run time of all requests and calls that were ended unfinished. */
  discardedMs: number;
}
