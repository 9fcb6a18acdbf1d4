import type { RemarkId } from "../../../protocol/ids.ts";
import { ACT_KINDS } from "../../../protocol/verdict.ts";
import { nameVerdict, type RemarkTone, toneOf } from "../describe.ts";
import { RECEPTION_LANE, type RemarkStory, USER_LANE } from "../model.ts";
import { type Canvas, type Flag, type Pick, ROW, VERDICT_Y } from "./shapes.ts";
import { fitted, oneLine, widthOf } from "./text.ts";

const WIDEST = 340;
/** With more remarks in view, one stands for each cell of the width: as a dot in a small cell, in words in a large. */
const MOST_IN_FULL = 30;
const [DOT_CELL, WORDS_CELL] = [14, 150];
const BY_FORCE: readonly RemarkTone[] = [...ACT_KINDS, "other"];

/** The remarks whose verdicts and links are to be drawn. */
export type Wired = Map<RemarkId, { story: RemarkStory; pick: Pick }>;

interface Placed {
  story: RemarkStory;
  index: number;
  x: number;
  force: number;
}

/** The most forceful remark of each cell. Cells count from the room's start, so that panning does not change them. */
function chiefs(remarks: Placed[], origin: number, size: number): Map<Placed, number> {
  const cells = new Map<number, Placed>();
  for (const remark of remarks) {
    const cell = Math.floor((remark.x - origin) / size);
    if (remark.force > (cells.get(cell)?.force ?? Number.NEGATIVE_INFINITY)) cells.set(cell, remark);
  }
  return new Map([...cells].map(([cell, remark]) => [remark, cell]));
}

export function layFlags(canvas: Canvas): { flags: Flag[]; wired: Wired } {
  const { timeline, shown, left, width, language, picked } = canvas;
  const { y: top = 0, rows = 1, height = 0 } = canvas.bands.get(USER_LANE) ?? {};
  const foot = (canvas.bands.get(RECEPTION_LANE)?.y ?? 0) + VERDICT_Y;
  const wired: Wired = new Map();
  const inView: Placed[] = [];
  for (const [index, story] of timeline.remarks.entries()) {
    if (story.at > shown.end) break;
    const { effectMs = story.withdrawn ? 0 : Number.POSITIVE_INFINITY } = story.figures;
    if (story.at >= shown.start)
      inView.push({ story, index, x: canvas.x(story.at), force: -BY_FORCE.indexOf(toneOf(story)) });
    // It was said earlier, and its link reaches into view.
    else if (story.at + effectMs >= shown.start && wired.size < MOST_IN_FULL)
      wired.set(story.id, { story, pick: `remarks:${index}` });
  }

  const crowded = inView.length > MOST_IN_FULL;
  const origin = canvas.x(timeline.start);
  const [dotted, worded] = [chiefs(inView, origin, DOT_CELL), chiefs(inView, origin, WORDS_CELL)];
  const widest = Math.min(crowded ? WORDS_CELL * 1.8 : WIDEST, (width - left) * 0.7);
  const rowEnds = Array.from({ length: rows }, () => Number.NEGATIVE_INFINITY);
  const flags: Flag[] = [];
  for (const remark of inView) {
    const { story, x } = remark;
    const pick: Pick = `remarks:${remark.index}`;
    const cell = crowded ? worded.get(remark) : undefined;
    const inFull = !crowded || cell !== undefined || pick === picked;
    if (!inFull && !dotted.has(remark)) continue;

    const tip = `${oneLine(story.text)} · ${nameVerdict(story, language)}`;
    const flag: Flag = { x, y: top + height - 7, foot: inFull ? foot : 0, tone: toneOf(story), label: "", tip, pick };
    flags.push(flag);
    if (!inFull) continue;
    wired.set(story.id, { story, pick });

    const label = fitted(story.text, widest);
    const boxWidth = widthOf(label) + 18;
    const box = { x: Math.min(x - 1, width - boxWidth - 3), width: boxWidth };
    const row = rowEnds.findIndex((end, index) => end < box.x && (cell === undefined || index === cell % rows));
    if (row < 0) continue;
    rowEnds[row] = box.x + box.width + 4;
    Object.assign(flag, { label, box, y: top + 7 + row * ROW });
  }
  return { flags, wired };
}
