import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { readJournal } from "../../journal/index.ts";
import { messageOf, UserError } from "../../protocol/errors.ts";
import type { JournalEvent } from "../../protocol/events.ts";
import type { Language } from "../../protocol/settings.ts";
import { replay } from "../../state/evolve.ts";
import { type RoomTimeline, timelineJson } from "../../surfaces/timeline/json.ts";
import { timelineOf } from "../../views/timeline/fold.ts";
import { posyHome, roomDir } from "../home.ts";

const SETS_LANGUAGE = new Set(["opened", "configured", "accepted"]);

const WRITERS: Record<string, (timeline: RoomTimeline) => Promise<string>> = {
  ".html": async (timeline) => {
    const built = (name: string): Promise<string> => readFile(new URL(`pages/${name}`, import.meta.url), "utf8");
    const [{ timelineHtml }, script, style] = await Promise.all([
      import("../../surfaces/timeline/html.tsx"),
      built("timeline.js"),
      built("timeline.css"),
    ]);
    return timelineHtml(timeline, { script, style });
  },
  ".svg": async (timeline) => (await import("../../surfaces/timeline/svg.tsx")).timelineSvg(timeline),
  ".json": async (timeline) => timelineJson(timeline),
};

/** Takes no lock, so the room may be open. */
export function readTimeline(room: string, language?: Language): RoomTimeline {
  const events = readJournal<JournalEvent>(roomDir(posyHome(process.env), room));
  language ??= replay(events.filter(({ type }) => SETS_LANGUAGE.has(type))).settings.language;
  return { room, language, ...timelineOf(events) };
}

/** The file's extension picks the format. Returns its absolute path. */
export async function writeTimeline(room: string, file: string, language?: Language): Promise<string> {
  const path = resolve(file);
  const write = WRITERS[extname(path).toLowerCase()];
  if (!write)
    throw new UserError(`Cannot tell what to write to ${JSON.stringify(file)}. End its name in .html, .svg or .json.`);
  const contents = await write(readTimeline(room, language));
  try {
    await mkdir(dirname(path), { recursive: true });
    // It quotes the room, so it is as private as the journal until its owner shares it.
    await writeFile(path, contents, { mode: 0o600 });
  } catch (error) {
    throw new UserError(`Cannot write ${path} (${messageOf(error)}).`, { cause: error });
  }
  return path;
}

export async function runTimeline(room?: string, options: { out?: string; language?: Language } = {}): Promise<void> {
  if (room === undefined) throw new UserError("Name the room: posy timeline ROOM. `posy rooms` lists them.");
  if (options.out !== undefined) {
    console.log(await writeTimeline(room, options.out, options.language));
    return;
  }
  const timeline = readTimeline(room, options.language);
  const { drawTerminalTimeline } = await import("../../surfaces/timeline/terminal.ts");
  const width = process.stdout.columns || 100;
  console.log(drawTerminalTimeline(timeline, { width, language: timeline.language }).join("\n"));
}
