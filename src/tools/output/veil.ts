import { REDACTED_KEY } from "../../protocol/tool.ts";

const STAND_IN = Buffer.from(REDACTED_KEY);
const NOTHING = Buffer.alloc(0);
const HARMLESS_BYTES = 4;

/** Hides keys in a stream of bytes, also where one is split between chunks. */
export class Veil {
  readonly #keys: Buffer[];
  /** The end of the stream so far, if a key may begin there. */
  #held: Buffer = NOTHING;

  constructor(keys: readonly string[]) {
    this.#keys = keys.map((key) => Buffer.from(key));
  }

  pass(chunk: Buffer): Buffer {
    const bytes = this.#keys.reduce(hidden, this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk);
    const sure = Math.min(bytes.length, ...this.#keys.map((key) => startOfUnfinished(bytes, key)));
    this.#held = bytes.subarray(sure);
    return bytes.subarray(0, sure);
  }

  /** What is held back, if it is too little to give a key away. */
  get glimpse(): Buffer {
    return this.#held.length <= HARMLESS_BYTES ? this.#held : NOTHING;
  }

  end(): Buffer {
    const rest = this.#held;
    this.#held = NOTHING;
    return rest;
  }
}

function hidden(bytes: Buffer, key: Buffer): Buffer {
  const parts: Buffer[] = [];
  let copied = 0;
  for (let at = bytes.indexOf(key); at >= 0; at = bytes.indexOf(key, copied)) {
    parts.push(bytes.subarray(copied, at), STAND_IN);
    copied = at + key.length;
  }
  return copied === 0 ? bytes : Buffer.concat([...parts, bytes.subarray(copied)]);
}

function startOfUnfinished(bytes: Buffer, key: Buffer): number {
  let at = Math.max(bytes.length - key.length + 1, 0);
  while (at < bytes.length && (bytes[at] !== key[0] || key.compare(bytes, at, undefined, 0, bytes.length - at))) at++;
  return at;
}
