import { durationOf } from "../axis.ts";
import { nameOutcome } from "../describe.ts";
import { RECEPTION_LANE, type Span } from "../model.ts";
import { TIMELINE_WORDS } from "../words.ts";
import { ANSWERS_Y, type Band, type Bar, type Canvas, type Crowd, type Picture, ROW, STEPS_Y } from "./shapes.ts";
import { fitted, oneLine, roomBeside } from "./text.ts";

/** With more spans in view, those narrower than `SLIVER` join a crowd. */
const MOST_BARS = 200;
const SLIVER = 6;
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

function captionOf(span: Span, x: number, width: number, canvas: Canvas): Pick<Bar, "label" | "tip"> {
  const { language, axis, fences } = canvas;
  const words = TIMELINE_WORDS[language];
  const kind = words.span[span.kind];
  const name = span.kind === "approval" ? `${kind}: ${span.title}` : (span.title ?? kind);
  const isCommand = span.kind === "call" || span.kind === "job";
  const room = span.kind === "turn" ? roomBeside(x, x + width, fences) : width;
  return {
    // Replies are written along reception's row.
    label: span.kind === "answer" ? "" : fitted(name, room - 14, isCommand),
    tip: `${oneLine(name)} · ${durationOf((span.end ?? axis.end) - span.start)} · ${nameOutcome(span, language)}`,
  };
}

function join(crowd: Crowd, x: number, width: number): void {
  const run = crowd.runs.at(-1);
  if (run && x - (run.x + run.width) < 1) run.width = Math.max(run.width, x + width - run.x);
  else crowd.runs.push({ x, width });
}

/** `inView` holds places in the timeline's spans. */
export function layBars(canvas: Canvas, inView: number[]): Pick<Picture, "bars" | "crowds"> {
  const { timeline, bands, left, picked, language } = canvas;
  const pickedIndex = picked?.startsWith("spans:") ? Number(picked.slice("spans:".length)) : -1;
  const smallest = inView.length > MOST_BARS ? SLIVER : 0;
  const bars: Bar[] = [];
  const crowds = new Map<number, Crowd>();
  for (const index of inView) {
    const span = timeline.spans[index];
    const band = span && bands.get(span.lane);
    if (!span || !band) continue;
    const x = Math.max(left - THINNEST, canvas.x(span.start));
    const right = span.end === undefined ? canvas.width : Math.min(canvas.width + THINNEST, canvas.x(span.end));
    const width = Math.max(THINNEST, right - x);
    const { y, height } = boxOf(span, band);
    const [kind, state] = [span.kind, stateOf(span)];
    if (width >= smallest || index === pickedIndex) {
      bars.push({ kind, x, y, width, height, state, pick: `spans:${index}`, ...captionOf(span, x, width, canvas) });
      continue;
    }
    // Discarded work is a crowd of its own, so that it stays in sight from any distance.
    const discarded = state === "discarded";
    const track = discarded ? -y : y;
    let crowd = crowds.get(track);
    if (!crowd) {
      const isStep = y === band.y + STEPS_Y;
      crowd = { kind: isStep ? "call" : kind, discarded, y, height, runs: [], tip: TIMELINE_WORDS[language].zoomIn };
      crowds.set(track, crowd);
    }
    join(crowd, x, discarded ? Math.max(1, right - x) : width);
  }
  return {
    bars: bars.sort((a, b) => Number(a.kind === "hold") - Number(b.kind === "hold")),
    crowds: [...crowds.values()].sort((a, b) => Number(a.discarded) - Number(b.discarded)),
  };
}
