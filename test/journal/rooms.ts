import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** The path of a room that does not exist yet, in a home that goes when the test ends. */
export function newRoom(...folders: string[]) {
  const home = mkdtempSync(join(tmpdir(), "posy-journal-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return join(home, ...folders, "rooms", "room");
}

export const fileOf = (room: string) => join(room, "journal.jsonl");
