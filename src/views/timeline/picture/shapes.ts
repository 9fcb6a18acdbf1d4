import type { Language } from "../../../protocol/settings.ts";
import type { Axis, View } from "../axis.ts";
import type { RemarkTone } from "../describe.ts";
import type { Link, Mark, Span, Stretch, Timeline } from "../model.ts";

/** Names one of a timeline's items by its list and its place there. */
export type Pick = `${"remarks" | "spans" | "marks"}:${number}`;

export interface Framing {
  axis: Axis;
  view: View;
  width: number;
  language: Language;
  picked?: Pick;
  /** How many rows the remarks' words may fill. */
  flagRows?: number;
}

/** What there is to draw, in pixels. Its size is bound by the width, however large the room. */
export interface Picture {
  width: number;
  height: number;
  /** Where the lanes' names end and time begins. */
  left: number;
  top: number;
  bands: Band[];
  ticks: { x: number; label: string }[];
  gaps: { x: number; width: number; label: string; tip: string }[];
  bars: Bar[];
  crowds: Crowd[];
  glyphs: Glyph[];
  flags: Flag[];
  wires: Wire[];
}

export interface Band {
  label: string;
  y: number;
  height: number;
  rows: number;
}

interface Shape {
  x: number;
  y: number;
  label: string;
  tip: string;
  pick?: Pick;
}

export interface Bar extends Shape {
  kind: Span["kind"];
  width: number;
  height: number;
  state?: "discarded" | "failed" | "open";
}

/** All the spans of one row that are too small to tell apart. */
export interface Crowd {
  kind: Span["kind"];
  discarded: boolean;
  y: number;
  height: number;
  runs: { x: number; width: number }[];
  tip: string;
}

export interface Glyph extends Shape {
  kind: Mark["kind"];
  tone?: RemarkTone;
}

/** A remark: a stem at the time it was said, and its words beside it if there is room. */
export interface Flag extends Shape {
  tone: RemarkTone;
  /** Where the stem ends, or 0 if it has none. */
  foot: number;
  box?: { x: number; width: number };
}

/** Down from `x, y`, then along to `toX, toY`. */
export interface Wire {
  kind: Link["kind"];
  tone: RemarkTone;
  x: number;
  y: number;
  toX: number;
  toY: number;
  arrived: boolean;
  label: string;
  picked: boolean;
}

/** What the parts of the layout share. */
export interface Canvas extends Framing {
  timeline: Timeline;
  left: number;
  /** The times in view. */
  shown: Stretch;
  x(time: number): number;
  bands: Map<string, Band>;
  /** Where links and gaps cross the lanes. */
  fences: number[];
}

export const ROW = 24;
/** From a lane's top: an executor's inbox, and its first row; reception's verdicts, and its first row. */
export const INBOX_Y = 29;
export const STEPS_Y = 40;
export const VERDICT_Y = 15;
export const ANSWERS_Y = 27;
