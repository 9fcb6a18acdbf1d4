import type { Readable } from "node:stream";
import { LIMITS } from "../protocol/limits.ts";

const NEWLINE = 0x0a;

/**
 * Calls back for each line, in the same tick as its bytes arrive. An overlong line is refused as soon as it passes
 * the limit and is never held whole, which `readline` cannot do.
 */
export function readLines(input: Readable, onLine: (line: string) => void, onTooLong: () => void): Promise<void> {
  const decoder = new TextDecoder();
  let parts: Buffer[] = [];
  let size = 0;

  const add = (part: Buffer): void => {
    const fitted = size <= LIMITS.lineBytes;
    size += part.length;
    if (size <= LIMITS.lineBytes) parts.push(part);
    else if (fitted) onTooLong();
  };
  const flush = (): void => {
    if (size <= LIMITS.lineBytes) onLine(decoder.decode(Buffer.concat(parts)).replace(/\r$/, ""));
    parts = [];
    size = 0;
  };

  return new Promise((resolve, reject) => {
    input.on("data", (chunk: Buffer) => {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        add(chunk.subarray(start, end));
        flush();
        start = end + 1;
      }
      add(chunk.subarray(start));
    });
    input.on("end", () => resolve(flush())).on("error", reject);
  });
}

export const LINE_TOO_LONG = `A line is over ${LIMITS.lineBytes / 2 ** 20} MB and was skipped. Save its text to a file and name the file instead.`;
