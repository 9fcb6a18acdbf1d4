import { createReadStream } from "node:fs";
import * as z from "zod/mini";
import type { Tool } from "../protocol/tool.ts";
import { count, defineTool, described, filled } from "./define.ts";
import { type Bounds, consentToRead } from "./files/bounds.ts";
import { type Decoder, decoderFor } from "./files/encoding.ts";
import { locate, type Place } from "./files/place.ts";
import { requireRegular, statOf } from "./files/regular.ts";
import type { Sightings } from "./files/sightings.ts";
import { startOf } from "./output/clean.ts";

const DEFAULT_LINES = 2000;
const MAX_LINE_LENGTH = 4000;
const MAX_LENGTH = 48_000;

export function createRead(bounds: Bounds, sightings?: Sightings): Tool {
  return defineTool({
    name: "read",
    description: "Read a text file. A long one comes in parts.",
    parameters: {
      path: filled(),
      offset: z.optional(described(count(), "first line, from 1")),
      limit: z.optional(described(count(), "number of lines")),
    },

    async inspect({ path }, workspace) {
      const place = await locate(path, workspace);
      const consent = await consentToRead(place.real, workspace, bounds);
      return { title: `Read ${place.shown}`, changes: false, interrupt: "cancel", consent };
    },

    async run({ path, offset = 1, limit = DEFAULT_LINES }, { workspace, signal }) {
      const place = await locate(path, workspace);
      const stats = await statOf(place);
      requireRegular(stats, place);
      try {
        const text = await excerpt(place, offset, limit, signal);
        sightings?.note(place.real, stats);
        return { text };
      } catch (error) {
        if (signal.aborted) return { text: "(nothing was read)", interrupted: true };
        throw error;
      }
    },
  });
}

async function excerpt(place: Place, offset: number, limit: number, signal: AbortSignal): Promise<string> {
  const shown: string[] = [];
  const notes: string[] = [];
  let length = 0;
  for await (const line of linesFrom(offset, decoded(place, offset, signal), place)) {
    length += line.length + 1;
    if (shown.length === limit || length > MAX_LENGTH) {
      const next = offset + shown.length;
      notes.push(`[Lines ${offset} to ${next - 1}. There is more: continue with offset ${next}]`);
      break;
    }
    shown.push(
      line.length > MAX_LINE_LENGTH ? `${startOf(line, MAX_LINE_LENGTH)}[The rest of this line is left out]` : line,
    );
  }
  if (shown.some((line) => line.includes("\uFFFD"))) notes.push("[\uFFFD may stand for bytes that are not UTF-8]");
  return shown.length === 0 ? "(empty file)" : [...shown, ...notes].join("\n");
}

/** Of the lines before `offset`, only the ends are to be relied on. */
async function* decoded({ real, shown }: Place, offset: number, signal: AbortSignal): AsyncGenerator<string> {
  let decoder: Decoder | undefined;
  let line = 1;
  for await (const chunk of createReadStream(real, { signal, highWaterMark: 2 ** 18 }) as AsyncIterable<Buffer>) {
    const isFirst = !decoder;
    decoder ??= decoderFor(chunk);
    // Decoding is most of the cost of reaching a late line, and UTF-8's line ends can be counted without it.
    const raw = decoder.encoding === "utf-8" && line < offset ? chunk.toString("latin1") : undefined;
    for (let at = raw?.indexOf("\n") ?? -1; raw && at >= 0; at = raw.indexOf("\n", at + 1)) line++;
    const text = raw !== undefined && line < offset ? raw : decoder.decode(chunk, { stream: true });
    if (isFirst && text.includes("\0")) throw new Error(`${shown} is a binary file, not text.`);
    yield text;
  }
  yield decoder?.decode() ?? "";
}

/** Yields the lines from `offset` on. Of an overlong line it keeps just enough to tell that it is one. */
async function* linesFrom(offset: number, chunks: AsyncIterable<string>, { shown }: Place): AsyncGenerator<string> {
  let number = 1;
  let line = "";
  let open = false;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const lineEnd = chunk.indexOf("\n", start);
      open = lineEnd < 0;
      const end = open ? chunk.length : lineEnd;
      if (number >= offset) line += chunk.slice(start, Math.min(end, start + MAX_LINE_LENGTH + 2 - line.length));
      if (open) break;
      if (number++ >= offset) yield line.replace(/\r$/, "");
      line = "";
      start = end + 1;
    }
  }
  const total = open ? number : number - 1;
  if (offset > Math.max(total, 1)) throw new Error(`offset ${offset} is past the end: ${shown} has ${total} lines.`);
  if (open) yield line;
}
