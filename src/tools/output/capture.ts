import { createWriteStream, type WriteStream } from "node:fs";
import { finished } from "node:stream/promises";
import { clean, endOf, startOf } from "./clean.ts";
import { Veil } from "./veil.ts";

/** Characters that the model is shown from each end. */
const SHOWN_START = 6_000;
export const SHOWN_END = 18_000;
/** Bytes held in memory from each end: more than is shown, because cleaning shrinks them. */
export const HELD_BYTES = 128 * 1024;
/** The file takes this much from the start, and then the end that is held. */
const FILE_BYTES = 8 * 2 ** 20;

/** One command's output, in bounded memory and a bounded file, with no key in either. */
export class Capture {
  /** Bytes printed so far. */
  size = 0;
  readonly #path: string;
  readonly #file: WriteStream;
  readonly #veil: Veil;
  readonly #start = Buffer.allocUnsafe(HELD_BYTES);
  /** A ring, in which byte n of the output lies at n modulo its length. */
  readonly #end = Buffer.allocUnsafe(HELD_BYTES);

  constructor(path: string, keys: readonly string[]) {
    this.#veil = new Veil(keys);
    this.#path = path;
    // A file that cannot be written is given up, and the command goes on.
    this.#file = createWriteStream(path, { mode: 0o600 }).on("error", () => {});
  }

  get fileSize(): number {
    return this.#file.bytesWritten;
  }

  add(chunk: Buffer): void {
    this.#keep(this.#veil.pass(chunk));
  }

  #keep(chunk: Buffer): void {
    if (this.size < HELD_BYTES) chunk.copy(this.#start, this.size);
    if (this.size < FILE_BYTES && this.#file.writable) this.#file.write(chunk.subarray(0, FILE_BYTES - this.size));
    for (let copied = 0; copied < chunk.length; ) {
      copied += chunk.copy(this.#end, (this.size + copied) % HELD_BYTES, copied);
    }
    this.size += chunk.length;
  }

  /** The last bytes, as many of them as are held. */
  lastBytes(wanted: number): Buffer {
    const length = Math.min(wanted, this.size, HELD_BYTES);
    const at = this.size % HELD_BYTES;
    const wrapped = this.#end.subarray(HELD_BYTES - Math.max(length - at, 0));
    return Buffer.concat([wrapped, this.#end.subarray(Math.max(at - length, 0), at)]);
  }

  /** The last characters, cleaned. */
  latest(length: number): string {
    const bytes = Buffer.concat([this.lastBytes(length * 4), this.#veil.glimpse]);
    return endOf(clean(bytes.toString()).trimEnd(), length);
  }

  async close(): Promise<void> {
    this.#keep(this.#veil.end());
    if (this.size > FILE_BYTES && this.#file.writable) {
      const end = this.lastBytes(this.size - FILE_BYTES);
      const missing = this.size - FILE_BYTES - end.length;
      if (missing > 0) this.#file.write(`\n[${missing} bytes were not kept]\n`);
      this.#file.write(end);
    }
    await finished(this.#file.end()).catch(() => {});
  }

  /** What the model is shown, once the capture is closed. */
  summary(): string {
    const start = clean(this.#start.toString("utf8", 0, Math.min(this.size, HELD_BYTES))).trimEnd();
    if (this.size <= HELD_BYTES && start.length <= SHOWN_START + SHOWN_END) return start;
    const rest = this.#file.errored
      ? `The rest could not be saved: ${this.#file.errored.message}`
      : `${this.size > FILE_BYTES + HELD_BYTES ? "More" : "All"} of it is in ${this.#path}`;
    const gap = `[The middle of ${this.size} bytes of output is left out. ${rest}]`;
    return [startOf(start, SHOWN_START), gap, this.latest(SHOWN_END)].join("\n");
  }
}
