import { closeSync, fdatasyncSync, fstatSync, fsyncSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf, UserError } from "../protocol/errors.ts";
import type { Journal } from "../protocol/ports.ts";
import { Contents, encodeLine } from "./format.ts";
import { openLocked } from "./lock.ts";

const FILE_NAME = "journal.jsonl";
const OUT_OF_SPACE = new Set(["ENOSPC", "EDQUOT", "EFBIG"]);

/** Opens a room's journal as its one writer, creating it if need be, and returns what it holds. */
export async function openJournal<Event>(
  roomDir: string,
  reader = new JournalReader<Event>(roomDir),
): Promise<{ journal: Journal<Event>; events: Event[] }> {
  const path = join(roomDir, FILE_NAME);
  let fd: number | undefined;
  try {
    const firstCreated = mkdirSync(roomDir, { recursive: true, mode: 0o700 });
    fd = await openLocked(path);
    if (fd === undefined) {
      throw new UserError(
        `The room "${basename(roomDir)}" is already open in another Posy. Leave that one first, or pick another room with --room.`,
      );
    }
    const { events, soundBytes, missing } = await reader.readFrom(fd);
    const journal = new FileJournal<Event>(fd, path, soundBytes);
    journal.repair(missing);
    if (soundBytes === 0) syncFolders(roomDir, firstCreated ? dirname(firstCreated) : roomDir);
    return { journal, events };
  } catch (error) {
    if (fd !== undefined) closeSync(fd);
    throw explain(error, "open", path);
  }
}

/** A room's events, for a viewer. It takes no lock and repairs nothing, so the room may be in use. */
export function readJournal<Event>(roomDir: string): Event[] {
  const path = join(roomDir, FILE_NAME);
  const contents = new Contents<Event>();
  const fd = openToRead(path);
  try {
    Array.from(contents.readOn(fd, path));
    return contents.events;
  } catch (error) {
    throw explain(error, "read", path);
  } finally {
    closeSync(fd);
  }
}

/** Reads a journal as it grows, each part once, and lets the rest of the process run meanwhile. One call at a time. */
export class JournalReader<Event> {
  readonly path: string;
  readonly #contents = new Contents<Event>();
  #file: number | undefined;

  constructor(roomDir: string) {
    this.path = join(roomDir, FILE_NAME);
  }

  /** Like `readJournal`. The list is the same one each time, and grows. */
  async readOn(): Promise<Event[]> {
    const fd = openToRead(this.path);
    try {
      return (await this.readFrom(fd)).events;
    } catch (error) {
      throw explain(error, "read", this.path);
    } finally {
      closeSync(fd);
    }
  }

  async readFrom(fd: number): Promise<Contents<Event>> {
    const { ino, size } = fstatSync(fd);
    this.#file ??= ino;
    if (ino !== this.#file || size < this.#contents.soundBytes)
      throw new UserError(`${this.path} has been replaced since it was read. Join the room again.`);
    for (const _ of this.#contents.readOn(fd, this.path)) await nextTurn();
    return this.#contents;
  }
}

function openToRead(path: string): number {
  try {
    return openSync(path, "r");
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw explain(error, "read", path);
    const roomDir = dirname(path);
    throw new UserError(`There is no room "${basename(roomDir)}" in ${dirname(roomDir)}. Check its name.`);
  }
}

class FileJournal<Event> implements Journal<Event> {
  #fd: number | undefined;
  readonly #path: string;
  /** Where the last stored commit ends. */
  #size: number;
  /** Whether bytes of an unfinished write may lie past that. */
  #ragged = true;

  constructor(fd: number, path: string, size: number) {
    this.#fd = fd;
    this.#path = path;
    this.#size = size;
  }

  /** Cuts off a torn write and supplies what the file lacks. */
  repair(missing: Buffer): void {
    if (missing.length > 0) this.#store(missing);
    else this.#trim();
  }

  append(events: readonly Event[]): void {
    if (events.length === 0) return;
    try {
      this.#store(encodeLine(events));
    } catch (error) {
      throw explain(error, "write to", this.#path);
    }
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }

  #store(bytes: Buffer): void {
    const fd = this.#openFd();
    this.#trim();
    this.#ragged = true;
    try {
      // A disk that fills takes part of the bytes, and reports the error only on the next write.
      for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, undefined, this.#size + done);
      fdatasyncSync(fd);
      this.#size += bytes.length;
      this.#ragged = false;
    } finally {
      this.#trim();
    }
  }

  #trim(): void {
    if (this.#ragged) ftruncateSync(this.#openFd(), this.#size);
    this.#ragged = false;
  }

  #openFd(): number {
    if (this.#fd === undefined) throw new Error(`The journal ${this.#path} is closed.`);
    return this.#fd;
  }
}

/** A new file outlasts a power cut only once each folder on the way to it has been stored too. */
function syncFolders(innermost: string, outermost: string): void {
  for (let folder = resolve(innermost); ; folder = dirname(folder)) {
    const fd = openSync(folder, "r");
    try {
      fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
    if (folder === resolve(outermost) || folder === dirname(folder)) return;
  }
}

/** Words a file system's error for the user, and lets any other through. */
function explain(error: unknown, verb: string, path: string): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  const cure = OUT_OF_SPACE.has(codeOf(error) ?? "")
    ? "The disk is full or the file has reached a limit: free some space and try again."
    : "Check that POSY_HOME is a folder that you can write to.";
  return new UserError(`Cannot ${verb} ${path} (${messageOf(error)}). ${cure}`, { cause: error });
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
