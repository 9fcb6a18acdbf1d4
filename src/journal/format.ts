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

/** What has been read of a journal. Reading changes nothing, and can go on later from where it ended. */
export class Contents<Event> {
  readonly events: Event[] = [];
  /** How many of the file's bytes are sound. Whatever follows them is a torn write, or one that is under way. */
  soundBytes = 0;
  #soundLines = 0;
  #ended = true;

  /** What must follow those bytes before a commit can: the header of a new file, or a missing line end. */
  get missing(): Buffer {
    return this.soundBytes === 0 ? HEADER : Buffer.from(this.#ended ? "" : "\n");
  }

  /** Reads to the file's end, and yields now and then. Damage that a crash cannot explain is a UserError. */
  *readOn(fd: number, path: string): Generator<void> {
    let torn = false;
    let pauseAt = this.soundBytes + CHUNK_BYTES;
    const refuse = (problem: string): never => {
      throw new UserError(`${path}, line ${this.#soundLines + 1}: ${problem}`);
    };

    for (const line of readLines(fd, this.soundBytes)) {
      if (torn) refuse(DAMAGED);
      const value = parse(line);
      torn = value === undefined && isTorn(line, this.soundBytes === 0);
      if (torn) continue;
      if (this.soundBytes === 0) checkHeader(value, refuse);
      else if (Array.isArray(value)) for (const event of value) this.events.push(event);
      else if (line.toString().trim() !== "") refuse(DAMAGED);
      this.soundBytes += line.length;
      this.#ended = line[line.length - 1] === NEWLINE;
      if (this.#ended) this.#soundLines++;
      if (this.soundBytes < pauseAt) continue;
      pauseAt = this.soundBytes + CHUNK_BYTES;
      yield;
    }
  }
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
function isTorn(line: Buffer, isFirst: boolean): boolean {
  if (isFirst) return line.length <= HEADER.length && line.every((byte, at) => !byte || byte === HEADER[at]);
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
function* readLines(fd: number, from: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let unfinished: Buffer[] = [];
  for (let position = from; ; ) {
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
