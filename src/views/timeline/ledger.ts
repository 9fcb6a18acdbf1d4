import type { JournalEvent } from "../../protocol/events.ts";
import { type ExecutorName, MAIN, type RemarkId, type StepId } from "../../protocol/ids.ts";
import { clipMiddle, headline } from "../../protocol/text.ts";
import { NO_USAGE } from "../../state/usage.ts";
import {
  type Lane,
  type Link,
  type Mark,
  RECEPTION_LANE,
  type RemarkStory,
  type Span,
  type Timeline,
  USER_LANE,
} from "./model.ts";

const TITLE_CHARACTERS = 300;
const TEXT_CHARACTERS = 1200;

export type Handlers = {
  [Type in JournalEvent["type"]]?: (ledger: Ledger, event: JournalEvent & { type: Type }) => void;
};

export interface OpenLane {
  lane: Lane;
  /** The span that now fills each row. */
  rows: (Span | undefined)[];
  turn?: Span;
  /** A pause, or a freeze while a verdict is pending. */
  hold?: Span;
  /** `by` is set by the `stopping` event that follows the latch. */
  latch?: { at: number; by?: RemarkId };
  serves?: OpenStep;
  unread: Map<RemarkId, { link: Link; urgent: boolean }>;
}

export interface OpenStep {
  span?: Span;
  /** What a call that does no work of its own waits for. */
  waitsFor?: "user" | "subagent" | "job";
  frozenAt?: number;
  frozenMs: number;
  /** The remark that is to end it. */
  endedBy?: RemarkId;
  aborted?: Mark;
}

export interface OpenRemark {
  story: RemarkStory;
  /** Reception's work on it. */
  span?: Span;
  focus: ExecutorName;
  receiptAt?: number;
  holders: ExecutorName[];
  readAt: Map<ExecutorName, number>;
  stop?: { at?: number };
}

/** The timeline so far, and what must be remembered to carry it on. */
export class Ledger {
  readonly timeline: Timeline = {
    start: 0,
    end: 0,
    lanes: [{ id: USER_LANE, rows: 1 }],
    spans: [],
    marks: [],
    links: [],
    remarks: [],
    gaps: [],
    figures: {
      events: 0,
      usage: { executor: { ...NO_USAGE }, reception: { ...NO_USAGE } },
      workingMs: 0,
      longestSilenceMs: 0,
      discardedMs: 0,
    },
  };
  readonly lanes = new Map<string, OpenLane>();
  /** The lanes that have a turn open. */
  readonly busy = new Set<OpenLane>();
  readonly steps = new Map<StepId, OpenStep>();
  readonly remarks = new Map<RemarkId, OpenRemark>();
  /** Stops that are yet to be confirmed, oldest first. */
  stops: { remark?: RemarkId; links: Link[] }[] = [];

  constructor() {
    this.lane(RECEPTION_LANE);
    this.lane(MAIN);
  }

  /** The time of the event in hand. It never runs backwards, whatever the machine's clock did. */
  get now(): number {
    return this.timeline.end;
  }

  lane(id: string): OpenLane {
    let open = this.lanes.get(id);
    if (!open) {
      open = { lane: { id, rows: 1 }, rows: [], unread: new Map() };
      this.lanes.set(id, open);
      this.timeline.lanes.push(open.lane);
    }
    return open;
  }

  step(id: StepId): OpenStep {
    const step = this.steps.get(id) ?? { frozenMs: 0 };
    this.steps.set(id, step);
    return step;
  }

  begin(kind: Span["kind"], laneId: string, more: Pick<Span, "title" | "step" | "remark"> = {}): Span {
    const { lane, rows } = this.lane(laneId);
    const span: Span = { kind, lane: laneId, start: this.now, ...more, title: asTitle(more.title) };
    if (kind !== "turn" && kind !== "hold") {
      // The first row is kept for steps.
      span.row = kind === "job" ? 1 : 0;
      while (rows[span.row]) span.row++;
      rows[span.row] = span;
      lane.rows = Math.max(lane.rows, span.row + 1);
    }
    this.timeline.spans.push(span);
    return span;
  }

  finish(span: Span | undefined, outcome?: Span["outcome"], text?: string): void {
    if (!span || span.end !== undefined) return;
    span.end = this.now;
    span.outcome = outcome;
    span.text = asText(text);
    if (span.row !== undefined) this.lane(span.lane).rows[span.row] = undefined;
  }

  mark(kind: Mark["kind"], lane: string, { title, text, remark }: Pick<Mark, "title" | "text" | "remark"> = {}): Mark {
    const mark = {
      kind,
      lane: this.lane(lane).lane.id,
      at: this.now,
      title: asTitle(title),
      text: asText(text),
      remark,
    };
    this.timeline.marks.push(mark);
    return mark;
  }

  link(kind: Link["kind"], remark: RemarkId, executor: ExecutorName): Link {
    const start = kind === "look" ? this.now : (this.remarks.get(remark)?.story.at ?? this.now);
    const link = { kind, remark, executor: this.lane(executor).lane.id, start };
    this.timeline.links.push(link);
    return link;
  }
}

function asTitle(title?: string): string | undefined {
  return title && headline(title, TITLE_CHARACTERS);
}

export function asText(text?: string): string | undefined {
  return text ? clipMiddle(text, TEXT_CHARACTERS) : undefined;
}
