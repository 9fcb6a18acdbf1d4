import type { RemarkId } from "../../../protocol/ids.ts";
import { durationOf } from "../axis.ts";
import { nameDelay, nameVerdict, toneOf } from "../describe.ts";
import { type Mark, RECEPTION_LANE, type RemarkStory, USER_LANE } from "../model.ts";
import { TIMELINE_WORDS } from "../words.ts";
import {
  ANSWERS_Y,
  type Canvas,
  type Flag,
  type Glyph,
  INBOX_Y,
  type Pick,
  ROW,
  STEPS_Y,
  VERDICT_Y,
  type Wire,
} from "./shapes.ts";
import { fitted, oneLine, widthOf } from "./text.ts";

const WIDEST_FLAG = 340;
/** Of things closer than this, only the first is drawn. */
const APART = 11;
/** With more remarks in view, only those whose words are shown keep their stems and links. */
const MOST_WIRED = 30;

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

/** The remarks whose links are to be drawn. */
export type Wired = Map<RemarkId, { story: RemarkStory; pick: Pick }>;

export function layFlags(canvas: Canvas): { flags: Flag[]; wired: Wired } {
  const { timeline, shown, left, width, language, picked } = canvas;
  const { y: top = 0, rows = 1, height = 0 } = canvas.bands.get(USER_LANE) ?? {};
  const stems = (canvas.bands.get(RECEPTION_LANE)?.y ?? 0) + VERDICT_Y;
  const crowded = timeline.remarks.filter(({ at }) => at >= shown.start && at <= shown.end).length > MOST_WIRED;
  const taken = Array.from({ length: rows }, () => Number.NEGATIVE_INFINITY);
  const flags: Flag[] = [];
  const wired: Wired = new Map();

  for (const [index, story] of timeline.remarks.entries()) {
    if (story.at > shown.end) break;
    const pick: Pick = `remarks:${index}`;
    if (story.at < shown.start) {
      const { effectMs = story.withdrawn ? 0 : Number.POSITIVE_INFINITY } = story.figures;
      if (story.at + effectMs >= shown.start && wired.size < MOST_WIRED) wired.set(story.id, { story, pick });
      continue;
    }
    const x = canvas.x(story.at);
    const last = flags.at(-1);
    if (crowded && last && x - last.x < APART && pick !== picked) continue;

    const tip = `${oneLine(story.text)} · ${nameVerdict(story, language)}`;
    const flag: Flag = { x, y: top + height - 7, foot: stems, tone: toneOf(story), label: "", tip, pick };
    flags.push(flag);
    if (taken.some((end) => end < x)) {
      const label = fitted(story.text, Math.min(WIDEST_FLAG, (width - left) * 0.7));
      const boxWidth = widthOf(label) + 18;
      const box = { x: Math.min(x - 1, width - boxWidth - 3), width: boxWidth };
      const row = taken.findIndex((end) => end < box.x);
      if (row >= 0) {
        taken[row] = box.x + box.width + 4;
        Object.assign(flag, { label, box, y: top + 7 + row * ROW });
      }
    }
    if (flag.box || !crowded || pick === picked) wired.set(story.id, { story, pick });
    else flag.foot = flag.y;
  }
  return { flags, wired };
}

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

export function layGlyphs({ timeline, bands, shown, width, language, picked, x }: Canvas, wired: Wired): Glyph[] {
  const words = TIMELINE_WORDS[language];
  const glyphs: Glyph[] = [];
  const lastAt = new Map<number, { glyph: Glyph; texts: string[] }>();
  const write = (last: { glyph: Glyph; texts: string[] } | undefined, until: number): void => {
    if (!last) return;
    const room = until - last.glyph.x - 18;
    last.glyph.label = fitted(last.texts.find((text) => widthOf(text) <= room) ?? last.texts.at(-1) ?? "", room);
  };

  for (const [index, { kind, lane, at, title, text, remark }] of timeline.marks.entries()) {
    if (at < shown.start) continue;
    if (at > shown.end) break;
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
      ? [...(effectMs === undefined ? [] : [`${verdict} · ${nameDelay(effectMs)}`]), verdict]
      : lane === RECEPTION_LANE
        ? [oneLine(text ?? words.mark[kind])]
        : [];
    glyphs.push(glyph);
    lastAt.set(y, { glyph, texts });
  }
  for (const last of lastAt.values()) write(last, width + 6);
  return glyphs;
}
