import { createReadStream, mkdirSync } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { StepId } from "../../protocol/ids.ts";
import { Capture, HELD_BYTES, SHOWN_END } from "./capture.ts";
import { clean, endOf } from "./clean.ts";
import { type FolderLimits, Quota } from "./quota.ts";

const FOLDER_LIMITS = { bytes: 128 * 2 ** 20, files: 1000 };
/** So many ended commands keep their last output in memory too, which serves when the disk is full. */
const REMEMBERED = 16;

/** A room's command output: a file a command, of which the oldest go when the folder is full. */
export class OutputStore {
  readonly #dir: string;
  readonly #keys: readonly string[];
  readonly #limits: FolderLimits;
  readonly #running = new Map<StepId, Capture>();
  readonly #ended = new Map<StepId, string>();
  #quota: Quota | undefined;

  constructor(dir: string, keys: readonly string[] = [], limits = FOLDER_LIMITS) {
    this.#keys = keys;
    this.#dir = dir;
    this.#limits = limits;
  }

  open(step: StepId): Capture {
    try {
      mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
    } catch {
      // The capture finds that it has no file, and says so if that matters.
    }
    this.#quota ??= new Quota(this.#dir, this.#limits, (path) =>
      [...this.#running.keys()].some((id) => this.#pathOf(id) === path),
    );
    const capture = new Capture(this.#pathOf(step), this.#keys);
    this.#running.set(step, capture);
    return capture;
  }

  async close(step: StepId, capture: Capture): Promise<void> {
    await capture.close();
    this.#running.delete(step);
    this.#ended.set(step, capture.latest(SHOWN_END));
    for (const old of [...this.#ended.keys()].slice(0, -REMEMBERED)) this.#ended.delete(old);
    await this.#quota?.admit(this.#pathOf(step), capture.fileSize);
  }

  /** Keeps a result that is not text, under the same limits. Returns its path. */
  async save(name: string, bytes: Buffer): Promise<string> {
    const path = join(this.#dir, name);
    await writeFile(path, bytes, { mode: 0o600 });
    await this.#quota?.admit(path, bytes.length);
    return path;
  }

  async latest(step: StepId): Promise<{ text: string; running: boolean } | undefined> {
    const capture = this.#running.get(step);
    if (capture) return { text: capture.latest(SHOWN_END), running: true };
    const last = this.#ended.get(step) ?? (await readEnd(this.#pathOf(step)).catch(() => undefined));
    return last === undefined ? undefined : { text: last, running: false };
  }

  #pathOf(step: StepId): string {
    return join(this.#dir, `${encodeURIComponent(step)}.log`);
  }
}

async function readEnd(path: string): Promise<string> {
  const { size } = await stat(path);
  const raw = await text(createReadStream(path, { start: Math.max(size - HELD_BYTES, 0) }));
  return endOf(clean(raw).trimEnd(), SHOWN_END);
}
