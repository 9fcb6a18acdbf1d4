import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { JournalEvent } from "../protocol/events.ts";
import { headline } from "../protocol/text.ts";

const JOURNAL = "journal.jsonl";
const TITLE_CHARACTERS = 120;
const FIRST_READ_BYTES = 1 << 14;
/** Room for a first remark with its images. */
const MOST_BYTES = 1 << 25;

export interface RoomSummary {
  name: string;
  workspace: string;
  /** The start of its first remark, on one line. Undefined when nothing has been said in it. */
  title?: string;
  /** In epoch milliseconds. */
  createdAt: number;
  lastAt: number;
}

export interface RoomFilter {
  workspace?: string;
  limit?: number;
  /** Also list rooms in which nothing has been said. */
  empty?: boolean;
}

/** Newest first. It reads only the start of each journal, and takes no lock. */
export function listRooms(home: string, { workspace, limit, empty }: RoomFilter = {}): RoomSummary[] {
  const found: RoomSummary[] = [];
  const rooms = (orNothing(() => readdirSync(join(home, "rooms"))) ?? [])
    .flatMap((name) => lastWritten(home, name) ?? [])
    .sort((a, b) => b.lastAt - a.lastAt);
  for (const room of rooms) {
    if (found.length === limit) break;
    const summary = summarise(home, room, workspace);
    if (summary && (empty || summary.title !== undefined)) found.push(summary);
  }
  return found;
}

export function findRoom(home: string, name: string): RoomSummary | undefined {
  const room = lastWritten(home, name.normalize());
  return room && summarise(home, room);
}

interface Written extends Pick<RoomSummary, "name" | "lastAt"> {
  /** Names this journal, and not one that later takes its place. */
  file: string;
}

/** A journal's start never changes, and a server asks for the list every few seconds. */
const settled = new Map<string, RoomSummary>();

function lastWritten(home: string, name: string): Written | undefined {
  const path = join(home, "rooms", name, JOURNAL);
  const stats = orNothing(() => statSync(path));
  return stats && { name, lastAt: Math.round(stats.mtimeMs), file: `${stats.ino} ${stats.birthtimeMs} ${path}` };
}

function summarise(home: string, { file, ...room }: Written, workspace?: string): RoomSummary | undefined {
  const known = settled.get(file);
  if (known) return workspace === undefined || known.workspace === workspace ? { ...known, ...room } : undefined;
  let summary: RoomSummary | undefined;
  // A damaged room is listed as far as it can be read. Opening it says what is wrong.
  orNothing(() => {
    for (const event of firstEvents(join(home, "rooms", room.name, JOURNAL))) {
      if (event.type === "opened") {
        if (workspace !== undefined && event.workspace !== workspace) return;
        summary ??= { ...room, workspace: event.workspace, createdAt: event.at };
      } else if (event.type === "accepted" && summary) {
        // A command such as /model says little of what the room is for.
        const isCommand = /^\/[a-z]+(\s|$)/.test(event.text);
        if (!isCommand || summary.title === undefined) summary.title = headline(event.text, TITLE_CHARACTERS);
        if (isCommand) continue;
        settled.set(file, { ...summary });
        return;
      }
    }
  });
  return summary;
}

function* firstEvents(path: string): Generator<JournalEvent> {
  const fd = openSync(path, "r");
  try {
    let unread = Buffer.alloc(0);
    for (let size = FIRST_READ_BYTES; size <= MOST_BYTES; size *= 2) {
      const chunk = Buffer.allocUnsafe(size);
      const length = readSync(fd, chunk);
      if (length === 0) return;
      unread = Buffer.concat([unread, chunk.subarray(0, length)]);
      for (let end = unread.indexOf("\n"); end >= 0; end = unread.indexOf("\n")) {
        if (unread[0] === "[".charCodeAt(0)) yield* JSON.parse(unread.toString("utf8", 0, end));
        unread = unread.subarray(end + 1);
      }
    }
  } finally {
    closeSync(fd);
  }
}

function orNothing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
