import { durationOf, ticksOf } from "../axis.ts";
import { lanesInOrder, nameLane } from "../describe.ts";
import { type Lane, RECEPTION_LANE, type Timeline, USER_LANE } from "../model.ts";
import { TIMELINE_WORDS } from "../words.ts";
import { layBars } from "./bars.ts";
import { layFlags } from "./flags.ts";
import { layGlyphs, layWires } from "./marks.ts";
import { ANSWERS_Y, type Band, type Canvas, type Framing, type Picture, ROW, STEPS_Y } from "./shapes.ts";
import { fitted } from "./text.ts";

const TOP = 26;
const NARROW = 560;
const TICK_SPACING = 84;
const FLAG_ROWS = 3;
/** Spans in further rows share the last. */
const MOST_ROWS = { reception: 2, executor: 5 };
/** With more at work in view, the calls that they serve stand for them. */
const MOST_SUBAGENTS = 16;
const THINNEST_GAP = 3;

export function leftOf(width: number): number {
  return width < NARROW ? 66 : 92;
}

function sizeOf({ id, rows }: Lane, flagRows: number): Pick<Band, "rows" | "height"> {
  const [above, shown, below] =
    id === USER_LANE
      ? [7, Math.max(1, flagRows), 11]
      : id === RECEPTION_LANE
        ? [ANSWERS_Y, Math.min(rows, MOST_ROWS.reception), 1]
        : [STEPS_Y, Math.min(rows, MOST_ROWS.executor), 11];
  return { rows: shown, height: above + shown * ROW + below };
}

function layGaps({ axis, shown, left, width, language, x }: Canvas): Picture["gaps"] {
  return axis.gaps.flatMap(({ start, end }) => {
    if (end < shown.start || start > shown.end) return [];
    const from = Math.max(left, x(start));
    const room = Math.min(width, x(end)) - from;
    if (room < THINNEST_GAP) return [];
    const length = durationOf(end - start);
    const tip = `${TIMELINE_WORDS[language].idle} ${length}`;
    return { x: from, width: room, label: room < 13 ? "" : tip, tip };
  });
}

/** Lays out one view of a timeline. The SVG file and the page both draw from this. */
export function pictureOf(timeline: Timeline, framing: Framing): Picture {
  const { axis, view, width, language, flagRows = FLAG_ROWS } = framing;
  const left = leftOf(width);
  const scale = (width - left) / (view.to - view.from);
  const xOfPlace = (place: number): number => left + (place - view.from) * scale;
  const shown = { start: axis.time(view.from), end: axis.time(view.to) };

  const inView: number[] = [];
  const occupied = new Set<string>();
  for (const [index, { start, end = shown.end, lane }] of timeline.spans.entries()) {
    if (start > shown.end) break;
    if (end < shown.start) continue;
    inView.push(index);
    occupied.add(lane);
  }

  const subagents = timeline.lanes.filter(({ id, parent }) => parent && occupied.has(id));
  const lanes = [
    ...timeline.lanes.filter(({ parent }) => !parent),
    ...(subagents.length > MOST_SUBAGENTS ? [] : subagents),
  ];
  const bands = new Map<string, Band>();
  let height = TOP;
  for (const lane of lanesInOrder(lanes)) {
    const label = fitted(`${lane.parent ? "↳ " : ""}${nameLane(lane.id, language)}`, left - 12);
    const band = { label, y: height, ...sizeOf(lane, Math.min(flagRows, timeline.remarks.length)) };
    bands.set(lane.id, band);
    height += band.height;
  }

  const canvas: Canvas = {
    ...framing,
    timeline,
    left,
    shown,
    bands,
    fences: [],
    x: (time) => xOfPlace(axis.place(time)),
  };
  const { flags, wired } = layFlags(canvas);
  const [wires, gaps] = [layWires(canvas, wired), layGaps(canvas)];
  canvas.fences = [...wires, ...gaps].map(({ x }) => x);
  const ticks = ticksOf(axis, view, Math.floor((width - left) / TICK_SPACING));
  return {
    width,
    height,
    left,
    top: TOP,
    bands: [...bands.values()],
    ticks: ticks.map(({ place, label }) => ({ x: xOfPlace(place), label })),
    gaps,
    ...layBars(canvas, inView),
    glyphs: layGlyphs(canvas, wired),
    flags,
    wires,
  };
}
