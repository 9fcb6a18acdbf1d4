import { scaleLinear } from "d3-scale";
import type { Stretch, Timeline } from "./model.ts";

/** How long a folded gap is drawn. */
const FOLDED_MS = 1000;
const SHORTEST_MS = 20;
const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const TICK_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 30, 365].map((count) => count * DAY),
];

/** A part of the axis, in places. */
export interface View {
  from: number;
  to: number;
}

/** Maps times to places: milliseconds from the start, with each gap made short. */
export interface Axis {
  start: number;
  end: number;
  length: number;
  gaps: readonly Stretch[];
  place(time: number): number;
  time(place: number): number;
}

export function axisOf(timeline: Timeline, { folded = true, now = 0 } = {}): Axis {
  const { start } = timeline;
  const end = Math.max(timeline.end, now);
  const gaps = folded ? timeline.gaps : [];
  // The ends reach past the room, so that margins run at the plain rate.
  const times = [start - 1];
  const places = [-1];
  let saved = 0;
  for (const gap of gaps) {
    const place = gap.start - start - saved;
    times.push(gap.start, gap.end);
    places.push(place, place + FOLDED_MS);
    saved += gap.end - gap.start - FOLDED_MS;
  }
  times.push(end + 1);
  places.push(end + 1 - start - saved);
  const scale = scaleLinear(times, places);
  return { start, end, gaps, length: Math.max(SHORTEST_MS, end - start - saved), place: scale, time: scale.invert };
}

/** The stretch with a little room on either side. */
export function padded({ from, to }: View, share = 0.025): View {
  const margin = Math.max((to - from) * share, (SHORTEST_MS - (to - from)) / 2);
  return { from: from - margin, to: to + margin };
}

export function wholeOf(axis: Axis): View {
  return padded({ from: 0, to: axis.length });
}

/** The nearest view that lies within the room and is not too short to draw. */
export function confined(axis: Axis, { from, to }: View): View {
  const whole = wholeOf(axis);
  const length = Math.min(Math.max(to - from, SHORTEST_MS), whole.to - whole.from);
  const start = Math.min(Math.max((from + to - length) / 2, whole.from), whole.to - length);
  return { from: start, to: start + length };
}

/** Round times since the start, at most `count` of them, and none inside a gap. */
export function ticksOf(axis: Axis, { from, to }: View, count: number): { place: number; label: string }[] {
  const spacing = (to - from) / Math.max(1, count);
  const step = TICK_STEPS.find((size) => size >= spacing) ?? spacing;
  const ticks: { place: number; label: string }[] = [];
  for (let place = Math.max(0, from), passed = 0; place <= to; ) {
    const elapsed = Math.ceil(Math.round(axis.time(place) - axis.start) / step) * step;
    const time = axis.start + elapsed;
    while ((axis.gaps[passed]?.end ?? Number.POSITIVE_INFINITY) <= time) passed++;
    const gap = axis.gaps[passed];
    const inGap = gap !== undefined && gap.start < time;
    place = axis.place(inGap ? gap.end : time);
    if (inGap) continue;
    if (place <= to) ticks.push({ place, label: clockOf(elapsed, step) });
    place += Math.max(spacing * 0.99, 1);
  }
  return ticks;
}

/** "2.5 s", "12:30" or "1:02:30", to the precision of `step`. */
export function clockOf(elapsed: number, step: number): string {
  const decimals = step >= SECOND ? 0 : step >= 100 ? 1 : step >= 10 ? 2 : 3;
  const unit = 10 ** (3 - decimals);
  const seconds = ((Math.floor((elapsed % MINUTE) / unit) * unit) / SECOND).toFixed(decimals);
  if (elapsed < MINUTE && step < MINUTE) return `${seconds} s`;
  const [hours, minutes] = [Math.floor(elapsed / HOUR), Math.floor((elapsed % HOUR) / MINUTE)];
  const rest = seconds.padStart(decimals ? decimals + 3 : 2, "0");
  return hours > 0 ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

export function durationOf(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / SECOND).toFixed(1)} s`;
  const [seconds, minutes, hours] = [Math.round(ms / SECOND), Math.round(ms / MINUTE), Math.round(ms / HOUR)];
  const both = (count: number, per: number, large: string, small: string): string =>
    `${Math.floor(count / per)} ${large}${count % per === 0 ? "" : ` ${count % per} ${small}`}`;
  if (seconds < 3600) return both(seconds, 60, "min", "s");
  return minutes < 1440 ? both(minutes, 60, "h", "min") : both(hours, 24, "d", "h");
}
