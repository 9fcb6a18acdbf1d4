import { inSlices } from "./slices.ts";

/** A model writes `\n`. These put its text into a file in the way that the file ends its lines. */

export function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/**
 * Gives `text`, which replaces `old`, the line ends of `old`. Where those are mixed, an unchanged line keeps its own,
 * and a new line takes that of the line it replaces or follows. `usual` serves when `old` has none.
 */
export async function inheritLineEnds(old: string, text: string, usual?: string): Promise<string> {
  const first = /\r?\n/.exec(old)?.[0] ?? usual;
  if (first === undefined) return text;
  if (first === "\n" && !old.includes("\r\n")) return withLf(text);
  if (first === "\r\n" && !/(?<!\r)\n/.test(old)) return text.replace(/\r?\n/g, first);

  const { diffArrays } = await import("diff");
  const ends = old.match(/\r?\n/g) ?? [];
  const lines = withLf(text).split("\n");
  const changes = await new Promise<ReturnType<typeof diffArrays<string>> | undefined>((callback) =>
    diffArrays(withLf(old).split("\n"), lines, { maxEditLength: 2000, callback }),
  );
  if (!changes)
    throw new Error("The file mixes line ends, and so large a change cannot keep them. Make smaller edits.");
  const chosen: string[] = [];
  let oldLine = 0;
  let removed = 0;
  for (const change of changes) {
    for (let line = 0; line < change.count && !change.removed; line++) {
      const source = change.added ? Math.min(oldLine - removed + line, oldLine - 1) : oldLine + line;
      chosen.push(ends[source] ?? chosen.at(-1) ?? first);
    }
    if (!change.added) oldLine += change.count;
    removed = change.removed ? change.count : 0;
  }
  return lines.map((line, index) => (index < lines.length - 1 ? line + chosen[index] : line)).join("");
}

export interface Span {
  start: number;
  end: number;
  /** How the line on which it starts ends. */
  lineEnd: string | undefined;
}

/** Where `wanted` occurs in `text`, whatever the line ends of either. Occurrences may overlap. */
export async function* occurrences(text: string, wanted: string): AsyncGenerator<Span> {
  const haystack = text.includes("\r\n") ? await inSlices(text, (start, end) => withLf(text.slice(start, end))) : text;
  const needle = withLf(wanted);
  const [startAt, endAt] = [offsetsInto(text), offsetsInto(text)];
  const lastBreak = text.lastIndexOf("\n");
  let nextBreak = -1;
  for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + 1)) {
    const start = startAt(at);
    if (nextBreak < start) nextBreak = start > lastBreak ? lastBreak : text.indexOf("\n", start);
    const lineEnd = nextBreak < 0 ? undefined : text[nextBreak - 1] === "\r" ? "\r\n" : "\n";
    yield { start, end: endAt(at + needle.length), lineEnd };
  }
}

/** Maps rising offsets in `withLf(text)` to offsets in `text`. */
function offsetsInto(text: string): (offset: number) => number {
  let dropped = 0;
  let next = text.indexOf("\r\n");
  return (offset) => {
    for (; next >= 0 && next < offset + dropped; next = text.indexOf("\r\n", next + 2)) dropped++;
    return offset + dropped;
  };
}
