import { durationOf } from "../axis.ts";
import { nameDelay, nameVerdict, toneOf } from "../describe.ts";
import { type Mark, RECEPTION_LANE } from "../model.ts";
import { TIMELINE_WORDS } from "../words.ts";
import type { Wired } from "./flags.ts";
import {
  ANSWERS_Y,
  type Canvas,
  type Glyph,
  INBOX_Y,
  type Pick,
  ROW,
  STEPS_Y,
  VERDICT_Y,
  type Wire,
} from "./shapes.ts";
import { fitted, oneLine, roomBeside, widthOf } from "./text.ts";

/** Of marks closer than this, only the first is drawn. */
const APART = 11;
/** With less room than this for each mark in view, only verdicts are drawn. */
const ROOM_PER_MARK = 9;

/** From a lane's top. Marks that tend to fall at one time have heights of their own. */
const GLYPH_Y: Record<Mark["kind"], number> = {
  verdict: VERDICT_Y,
  reply: ANSWERS_Y + 9,
  news: ANSWERS_Y + 9,
  reopened: VERDICT_Y,
  notice: INBOX_Y,
  hold: STEPS_Y - 1,
  guard: STEPS_Y - 1,
  abort: STEPS_Y + 10.5,
  background: STEPS_Y + ROW - 2,
  skipped: STEPS_Y + ROW + 1,
};

export function layWires({ timeline, bands, shown, left, width, language, picked, x }: Canvas, wired: Wired): Wire[] {
  const y = (bands.get(RECEPTION_LANE)?.y ?? 0) + VERDICT_Y;
  const wires: Wire[] = [];
  for (const { kind, remark, executor, start, end, withdrawn } of timeline.links) {
    if (start > shown.end || (end ?? shown.end) < shown.start) continue;
    const [owner, band] = [wired.get(remark), bands.get(executor)];
    if (!owner || !band) continue;
    const [fromX, toX] = [Math.max(left - 9, x(start)), end === undefined ? width : Math.min(width + 9, x(end))];
    const toY = band.y + (kind === "look" ? STEPS_Y : INBOX_Y);
    const arrived = end !== undefined && !withdrawn;
    const waited = `${kind === "stop" ? TIMELINE_WORDS[language].stopped : TIMELINE_WORDS[language].read.toLowerCase()} +${durationOf((end ?? start) - start)}`;
    const label = arrived && toX - fromX > widthOf(waited) + 30 ? waited : "";
    wires.push({
      kind,
      tone: toneOf(owner.story),
      x: fromX,
      y,
      toX,
      toY,
      arrived,
      label,
      picked: owner.pick === picked,
    });
  }
  return wires;
}

export function layGlyphs(canvas: Canvas, wired: Wired): Glyph[] {
  const { timeline, bands, shown, width, language, picked, fences, x } = canvas;
  const words = TIMELINE_WORDS[language];
  const glyphs: Glyph[] = [];
  const lastAt = new Map<number, { glyph: Glyph; texts: string[] }>();
  const write = (last: { glyph: Glyph; texts: string[] } | undefined, until: number): void => {
    if (!last?.texts.length) return;
    const { kind, x: from } = last.glyph;
    const room = (kind === "verdict" ? until - from : roomBeside(from, until, fences)) - 18;
    last.glyph.label = fitted(last.texts.find((text) => widthOf(text) <= room) ?? last.texts.at(-1) ?? "", room);
  };

  const first = timeline.marks.findIndex(({ at }) => at >= shown.start);
  const inView = timeline.marks.filter(({ at }) => at >= shown.start && at <= shown.end);
  const crowded = inView.length * ROOM_PER_MARK > width;
  for (const [offset, { kind, lane, at, title, text, remark }] of inView.entries()) {
    const index = first + offset;
    if (crowded && kind !== "verdict" && picked !== `marks:${index}`) continue;
    const owner = remark === undefined ? undefined : wired.get(remark);
    const band = bands.get(lane);
    if (!band || (kind === "verdict" && !owner)) continue;
    const [atX, y] = [x(at), band.y + GLYPH_Y[kind]];
    const last = lastAt.get(y);
    const pick: Pick = kind === "verdict" && owner ? owner.pick : `marks:${index}`;
    if (last && atX - last.glyph.x < APART && kind !== "verdict" && pick !== picked) continue;
    write(last, atX);

    const verdict = kind === "verdict" && owner ? nameVerdict(owner.story, language) : undefined;
    const about = verdict ?? title ?? text;
    const tip = about ? `${words.mark[kind]}: ${oneLine(about)}` : words.mark[kind];
    const glyph = { kind, x: atX, y, tone: owner && toneOf(owner.story), label: "", tip, pick };
    const effectMs = owner?.story.figures.effectMs;
    const texts = verdict
      ? [...(effectMs === undefined ? [] : [`${verdict} · ${nameDelay(effectMs, language)}`]), verdict]
      : lane === RECEPTION_LANE
        ? [oneLine(text ?? words.mark[kind])]
        : [];
    glyphs.push(glyph);
    lastAt.set(y, { glyph, texts });
  }
  for (const last of lastAt.values()) write(last, width + 6);
  return glyphs;
}
