import { setImmediate as breathe } from "node:timers/promises";

const SLICE = 2 ** 19;

/** Converts a large text some whole lines at a time, so that remarks are heard meanwhile. */
export async function inSlices(
  text: { length: number; indexOf(lineFeed: "\n", from: number): number },
  convert: (start: number, end: number) => string,
): Promise<string> {
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start + SLICE) + 1 || text.length;
    parts.push(convert(start, end));
    if (text.length > SLICE) await breathe();
    start = end;
  }
  return parts.join("");
}
