import { isUtf8 } from "node:buffer";
import { readSync } from "node:fs";
import { UserError } from "../protocol/errors.ts";

const NAME = "posy-journal";
const VERSION = 1;
const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 20;

/** The first line. Each later line is one commit, an array of events, so a torn write never keeps half of one. */
export const HEADER = encodeLine({ format: NAME, version: VERSION });

export function encodeLine(value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}

export interface Contents<Event> {
  events: Event[];
  /** How many of the file's bytes are sound. Whatever follows them is a torn write. */
  soundBytes: number;
  /** What must follow those bytes before a commit can: the header of a new file, or a missing line end. */
  missing: Buffer;
}

/** Reads a whole journal and changes nothing. Damage that a crash cannot explain is a UserError. */
export function readContents<Event>(fd: number, path: string): Contents<Event> {
  const events: Event[] = [];
  let soundBytes = 0;
  let lineNumber = 0;
  let ended = true;
  let torn = false;
  const refuse = (problem: string): never => {
    throw new UserError(`${path}, line ${lineNumber}: ${problem}`);
  };

  for (const line of readLines(fd)) {
    if (torn) refuse(DAMAGED);
    lineNumber++;
    const value = parse(line);
    if (value === undefined && isTorn(line, lineNumber)) {
      torn = true;
      continue;
    }
    if (lineNumber === 1) checkHeader(value, refuse);
    else if (Array.isArray(value)) for (const event of value) events.push(event);
    else if (line.toString().trim() !== "") refuse(DAMAGED);
    soundBytes += line.length;
    ended = line.at(-1) === NEWLINE;
  }
  return { events, soundBytes, missing: soundBytes === 0 ? HEADER : Buffer.from(ended ? "" : "\n") };
}

const DAMAGED = "this line is damaged. The file is untouched: mend the line or restore a backup, or use another room.";

function checkHeader(value: unknown, refuse: (problem: string) => never): void {
  const { format, version } = Object(value);
  if (format === NAME && version === VERSION) return;
  if (format === NAME && version > VERSION) {
    refuse(
      `a newer Posy wrote this room, in format ${version}, and this one reads ${VERSION}. Update Posy to open it.`,
    );
  }
  refuse("this is not the header of a Posy journal. The file is untouched: restore a backup, or use another room.");
}

/** A kill leaves a line without its end. A power cut can also leave zeros where blocks never reached the disk. */
function isTorn(line: Buffer, lineNumber: number): boolean {
  if (lineNumber === 1) return line.length <= HEADER.length && line.every((byte, at) => !byte || byte === HEADER[at]);
  return line.at(-1) !== NEWLINE || line.includes(0);
}

function parse(line: Buffer): unknown {
  if (!isUtf8(line)) return undefined;
  try {
    // Trimming also drops the byte-order mark that an editor may have added.
    return JSON.parse(line.toString().trimStart());
  } catch {
    return undefined;
  }
}

/** Each line with its end. The file is never held whole, since it may be larger than a string can be. */
function* readLines(fd: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let unfinished: Buffer[] = [];
  for (let position = 0; ; ) {
    const chunk = buffer.subarray(0, readSync(fd, buffer, 0, CHUNK_BYTES, position));
    if (chunk.length === 0) break;
    position += chunk.length;
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const piece = chunk.subarray(start, end + 1);
      yield unfinished.length === 0 ? piece : Buffer.concat([...unfinished, piece]);
      unfinished = [];
      start = end + 1;
    }
    if (start < chunk.length) unfinished.push(Buffer.from(chunk.subarray(start)));
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished);
}
