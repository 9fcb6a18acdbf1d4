import { durationOf } from "../axis.ts";
import { nameOutcome } from "../describe.ts";
import { RECEPTION_LANE, type Span } from "../model.ts";
import { TIMELINE_WORDS } from "../words.ts";
import { ANSWERS_Y, type Band, type Bar, type Canvas, ROW, STEPS_Y } from "./shapes.ts";
import { fitted, oneLine } from "./text.ts";

/** A span narrower than this joins its neighbours in a crowd. */
const SLIVER = 5;
const THINNEST = 2;
const TURN = { y: 3, height: 17 };

function boxOf({ kind, lane, row = 0 }: Span, band: Band): { y: number; height: number } {
  if (kind === "turn") return { y: band.y + TURN.y, height: TURN.height };
  if (kind === "hold") return { y: band.y + STEPS_Y - 3, height: ROW + 3 };
  const shownRow = Math.min(row, band.rows - 1);
  if (lane === RECEPTION_LANE) return { y: band.y + ANSWERS_Y + shownRow * ROW, height: ROW - 6 };
  return { y: band.y + STEPS_Y + shownRow * ROW, height: ROW - 3 };
}

function stateOf({ discardedMs, outcome, end, kind }: Span): Bar["state"] {
  if (discardedMs !== undefined) return "discarded";
  return end === undefined ? "open" : outcome === "failed" && kind !== "turn" ? "failed" : undefined;
}

function caption(bar: Bar, span: Span, { language, axis }: Canvas): void {
  const words = TIMELINE_WORDS[language];
  if (bar.count > 1) {
    Object.assign(bar, {
      tip: words.crowd(bar.count),
      pick: undefined,
      kind: bar.kind === "request" ? "call" : bar.kind,
    });
    return;
  }
  const kind = words.span[span.kind];
  const name = span.kind === "approval" ? `${kind}: ${span.title}` : (span.title ?? kind);
  const isCommand = span.kind === "call" || span.kind === "job";
  // Replies are written along reception's row.
  if (span.kind !== "answer") bar.label = fitted(name, bar.width - 14, isCommand);
  bar.tip = `${oneLine(name)} · ${durationOf((span.end ?? axis.end) - span.start)} · ${nameOutcome(span, language)}`;
}

/** `inView` holds places in the timeline's spans. */
export function layBars(canvas: Canvas, inView: number[]): Bar[] {
  const { timeline, bands, left, width, picked } = canvas;
  const pickedIndex = picked?.startsWith("spans:") ? Number(picked.slice("spans:".length)) : -1;
  const laid: [Bar, Span][] = [];
  const crowds = new Map<number, Bar>();
  for (const index of inView) {
    const span = timeline.spans[index];
    const band = span && bands.get(span.lane);
    if (!span || !band) continue;
    const x = Math.max(left - THINNEST, canvas.x(span.start));
    const right = span.end === undefined ? width : Math.min(width + THINNEST, canvas.x(span.end));
    const { y, height } = boxOf(span, band);
    const state = stateOf(span);
    const isSliver = right - x < SLIVER && index !== pickedIndex;
    // Discarded work stays in sight at any distance.
    const track = state === "discarded" ? -y : y;
    const crowd = crowds.get(track);
    if (isSliver && crowd && x - (crowd.x + crowd.width) < 1) {
      crowd.width = Math.max(crowd.width, right - crowd.x);
      if (state !== "discarded") crowd.state = undefined;
      crowd.count++;
      continue;
    }
    const bar: Bar = {
      kind: span.kind,
      x,
      y,
      width: Math.max(THINNEST, right - x),
      height,
      state,
      count: 1,
      label: "",
      tip: "",
      pick: `spans:${index}`,
    };
    laid.push([bar, span]);
    if (isSliver) crowds.set(track, bar);
    else crowds.delete(track);
  }
  for (const [bar, span] of laid) caption(bar, span, canvas);
  const depth = ({ kind, state }: Bar): number => (kind === "hold" ? 2 : state === "discarded" ? 1 : 0);
  return laid.map(([bar]) => bar).sort((a, b) => depth(a) - depth(b));
}
