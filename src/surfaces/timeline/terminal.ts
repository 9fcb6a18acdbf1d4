import type { Language } from "../../protocol/settings.ts";
import { axisOf, durationOf, ticksOf } from "../../views/timeline/axis.ts";
import {
  lanesInOrder,
  nameDelay,
  nameLane,
  nameVerdict,
  type RemarkTone,
  roomFigures,
  toneOf,
} from "../../views/timeline/describe.ts";
import { type Mark, RECEPTION_LANE, type Span, type Timeline, USER_LANE } from "../../views/timeline/model.ts";
import { TIMELINE_WORDS } from "../../views/timeline/words.ts";
import { visibleWidth } from "../tui/kit.ts";
import { clip, oneLine, padTo } from "../tui/text.ts";

export type TerminalTone = RemarkTone | "dim" | "step" | "discarded" | "hold";

export interface TerminalOptions {
  width: number;
  language: Language;
  /** The present time, so that running work is drawn up to it. */
  now?: number;
  paint?(tone: TerminalTone, text: string): string;
}

/** Where two fall in one cell, the one of higher rank is drawn. */
type Cell = [sign: string, tone: TerminalTone, rank: number];

/** Each has one digit to itself. */
const MOST_REMARKS = 9;
const NAME_WIDTH = 10;
const BLANK: Cell = [" ", "dim", 0];
const GAP: Cell = ["⋯", "dim", 1];
const REQUEST: Cell = ["─", "step", 3];
const HOLD: Cell = ["┄", "hold", 6];
const DISCARDED: Cell = ["░", "discarded", 5];
const SPANS = {
  job: ["╍", "dim", 2],
  request: REQUEST,
  compaction: REQUEST,
  answer: REQUEST,
  call: ["█", "step", 4],
  approval: HOLD,
  hold: HOLD,
  startup: HOLD,
  triage: HOLD,
  turn: BLANK,
} satisfies Record<Span["kind"], Cell>;
const ABORT: Cell = ["✕", "discarded", 8];
const MARKS: Partial<Record<Mark["kind"], Cell>> = {
  abort: ABORT,
  guard: ["✓", "hold", 7],
  background: ["↓", "step", 7],
};

/** The room from its ninth-last remark on: the lanes, then each remark with its figures. No line exceeds the width. */
export function drawTerminalTimeline(timeline: Timeline, options: TerminalOptions): string[] {
  const { width, language, now, paint = (_tone, text) => text } = options;
  const words = TIMELINE_WORDS[language];
  const remarks = timeline.remarks.slice(-MOST_REMARKS);
  if (!remarks[0]) return [clip(words.nothingYet, width)];

  const running = timeline.spans.some(({ end, kind }) => end === undefined && kind !== "job");
  const axis = axisOf(timeline, { now: running ? now : undefined });
  const since = remarks[0].at;
  const view = { from: axis.place(since), to: Math.max(axis.length, axis.place(since) + 1) };
  const columns = Math.max(MOST_REMARKS, width - NAME_WIDTH);
  const columnOf = (place: number): number =>
    Math.max(0, Math.min(columns - 1, Math.floor(((place - view.from) / (view.to - view.from)) * columns)));

  const rows = new Map<string, Cell[]>();
  const put = (lane: string, cell: Cell, from: number, to = from): void => {
    const row = rows.get(lane) ?? Array.from({ length: columns }, () => BLANK);
    rows.set(lane, row);
    for (let column = from; column <= to; column++) if ((row[column] ?? BLANK)[2] <= cell[2]) row[column] = cell;
  };
  const at = (time: number): number => columnOf(axis.place(time));

  for (const { kind, lane, start, end = axis.end, discardedMs } of timeline.spans)
    if (end >= since) put(lane, discardedMs === undefined ? SPANS[kind] : DISCARDED, at(start), at(end));
  for (const { kind, lane, at: time } of timeline.marks) if (time >= since) put(lane, MARKS[kind] ?? BLANK, at(time));
  let last = -1;
  for (const [index, remark] of remarks.entries()) {
    // Remarks that fall in one cell are set side by side.
    last = Math.min(Math.max(last + 1, at(remark.at)), columns - remarks.length + index);
    put(USER_LANE, [String(index + 1), toneOf(remark), 9], last);
    put(RECEPTION_LANE, ["◆", toneOf(remark), 9], last);
  }
  for (const { start, end } of axis.gaps)
    if (end > since) for (const lane of rows.keys()) put(lane, GAP, at(start), at(end));

  let ruler = "";
  for (const { place, label } of ticksOf(axis, view, Math.floor(columns / 13))) {
    const column = columnOf(place);
    if (column >= ruler.length && column + label.length < columns) ruler = `${ruler.padEnd(column)}╷${label} `;
  }
  const lanes = lanesInOrder(timeline.lanes.filter(({ id }) => rows.has(id))).map(({ id }) => {
    const cells = rows.get(id)?.map(([sign, tone]) => (sign === " " ? sign : paint(tone, sign))) ?? [];
    return padTo(oneLine(nameLane(id, language), NAME_WIDTH - 1), NAME_WIDTH) + cells.join("");
  });

  const verdicts = remarks.map((remark) => nameVerdict(remark, language));
  const verdictWidth = Math.max(...verdicts.map(visibleWidth));
  const stories = remarks.map((remark, index) => {
    const { effectMs, discardedMs, discardedSteps } = remark.figures;
    const head = `${index + 1} ${padTo(verdicts[index] ?? "", verdictWidth)}`;
    const lost = discardedSteps > 0 ? ` · ${words.discarded} ${durationOf(discardedMs)}` : "";
    const effect = nameDelay(effectMs, language);
    const delay = padTo("", 7 - visibleWidth(effect)) + effect;
    const text = oneLine(remark.text, Math.max(8, width - visibleWidth(head + delay + lost) - 3));
    return `${paint(toneOf(remark), head)} ${delay}  ${text}${paint("discarded", lost)}`;
  });

  const key = [
    `${REQUEST[0]} ${words.span.request}`,
    `${SPANS.call[0]} ${words.span.call}`,
    `${DISCARDED[0]} ${words.discarded}`,
    `${ABORT[0]} ${words.mark.abort}`,
    `${HOLD[0]} ${words.span.hold}`,
    `${SPANS.job[0]} ${words.span.job}`,
  ];
  const figures = roomFigures(timeline, language).map(({ name, value }) => `${name} ${value}`);
  const hidden = timeline.remarks.length - remarks.length;
  const dim = (line: string): string => paint("dim", line);
  return [
    dim(" ".repeat(NAME_WIDTH) + ruler),
    ...lanes,
    ...flow(key, "  ", width).map(dim),
    "",
    ...(hidden > 0 ? [dim(words.earlier(hidden))] : []),
    ...stories,
    ...flow(figures, " · ", width).map(dim),
  ].map((line) => clip(line.trimEnd(), width));
}

/** Breaks lines only between parts. */
function flow(parts: string[], separator: string, width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const joined = `${lines.at(-1)}${separator}${part}`;
    if (lines.length > 0 && visibleWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(part);
  }
  return lines;
}
