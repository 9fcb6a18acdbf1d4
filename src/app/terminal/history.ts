import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Room } from "../../state/room.ts";
import type { Configuration } from "../configuration.ts";

const KEPT_LINES = 1000;
/** A longer remark is a paste, and its room has it. */
const LONGEST = 2000;

/** Lets Up reach what was said in this folder's earlier rooms. It stores remarks as the journal has them, without keys. */
export function keepHistory({ home, workspace }: Configuration, room: Room, recall: (text: string) => void): void {
  const path = join(home, "history.jsonl");
  ifPossible(() => {
    const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
    if (lines.length > 2 * KEPT_LINES) writeFileSync(path, lines.slice(-KEPT_LINES).join("\n"));
    for (const line of lines.filter(Boolean))
      ifPossible(() => {
        const entry = JSON.parse(line);
        if (entry.workspace === workspace) recall(entry.text);
      });
  });
  room.subscribe((event) => {
    if (event.type !== "accepted" || event.text.length > LONGEST) return;
    const line = `${JSON.stringify({ workspace, text: event.text })}\n`;
    // The remark takes effect first.
    setImmediate(() => ifPossible(() => appendFileSync(path, line, { mode: 0o600 })));
  });
}

/** A torn line or a full disk costs only this convenience. */
function ifPossible(work: () => void): void {
  try {
    work();
  } catch {}
}
