import { homedir } from "node:os";
import { drawTerminalTimeline, type TerminalTone } from "../../surfaces/timeline/terminal.ts";
import type { Ui } from "../../surfaces/tui/index.ts";
import { hang } from "../../surfaces/tui/text.ts";
import { accent, bad, code, dim, good, type Paint, plain, reception, warn } from "../../surfaces/tui/theme.ts";
import { readTimeline, writeTimeline } from "../commands/timeline.ts";
import { APP_WORDS } from "./words.ts";

const PAINTS: Record<TerminalTone, Paint> = {
  dim,
  step: plain,
  discarded: dim,
  hold: warn,
  stop: bad,
  redirect: accent,
  supplement: good,
  question: reception,
  status: reception,
  delegate: code,
  other: plain,
};

/** The room's timeline as it stands now, to be drawn at any width. */
export function timelineDrawing(room: string): (width: number) => string[] {
  const timeline = readTimeline(room);
  const fixed = {
    language: timeline.language,
    now: Date.now(),
    paint: (tone: TerminalTone, text: string) => PAINTS[tone](text),
  };
  return (width) => hang(drawTerminalTimeline(timeline, { ...fixed, width: width - 2 }), " ");
}

export async function showTimeline(ui: Ui, room: string, file: string): Promise<void> {
  if (file === "") await ui.page(timelineDrawing(room));
  else ui.print(APP_WORDS[ui.language].timelineAt(await writeTimeline(room, file.replace(/^~(?=\/)/, homedir))));
}
