import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { startOf } from "../output/clean.ts";
import { withLf } from "./line-ends.ts";

const CONTEXT_LINES = 3;
const MAX_DIFF_LENGTH = 64_000;
// The search for the least diff holds up the event loop, and with it a stop, so it is bounded.
const MAX_COMPARED_LENGTH = 500_000;
const MAX_CHANGED_LINES = 400;
const BLOCK = 4096;

/** A unified diff for screens. `before` is undefined for a new file. */
export function diffOf(name: string, before: string | undefined, after: string): string {
  // Evening out the line ends of a whole large file would take far longer than comparing it.
  const rough = changedPart(before ?? "", after);
  const { from, to, linesAbove: more } = changedPart(withLf(rough.from), withLf(rough.to));
  const linesAbove = rough.linesAbove + more;
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_CHANGED_LINES };
  const least = from.length + to.length <= MAX_COMPARED_LENGTH && structuredPatch("", "", from, to, "", "", options);
  const hunks = (least ? least.hunks : [replacement(from, to)]).map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + linesAbove,
    newStart: hunk.newStart + linesAbove,
  }));
  const names = { oldFileName: before === undefined ? "/dev/null" : name, newFileName: name };
  const diff = formatPatch({ ...names, oldHeader: undefined, newHeader: undefined, hunks }, FILE_HEADERS_ONLY);
  return diff.length > MAX_DIFF_LENGTH ? `${startOf(diff, MAX_DIFF_LENGTH)}\n[The rest is left out]\n` : diff;
}

/** Drops what both texts share at each end, but for the context, so that a small edit of a large file is cheap. */
function changedPart(before: string, after: string): { from: string; to: string; linesAbove: number } {
  const shorter = Math.min(before.length, after.length);
  const agree = (at: number, shift: number): boolean =>
    before.slice(at, at + BLOCK) === after.slice(at + shift, at + shift + BLOCK);
  let start = 0;
  while (start + BLOCK <= shorter && agree(start, 0)) start += BLOCK;
  let end = before.length;
  const growth = after.length - before.length;
  while (Math.min(end, end + growth) - BLOCK >= start && agree(end - BLOCK, growth)) end -= BLOCK;
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    start = start < 2 ? 0 : before.lastIndexOf("\n", start - 2) + 1;
    end = before.indexOf("\n", end) + 1 || before.length;
  }
  return {
    from: before.slice(start, end),
    to: after.slice(start, end + growth),
    linesAbove: countLines(before.slice(0, start)),
  };
}

function replacement(from: string, to: string): StructuredPatchHunk {
  const marked = (mark: string, text: string): string[] =>
    text
      .slice(0, MAX_DIFF_LENGTH)
      .match(/[^\n]*\n|[^\n]+/g)
      ?.map((line) => mark + line.replace(/\n$/, "")) ?? [];
  const lines = [...marked("-", from), ...marked("+", to)];
  return { oldStart: 1, oldLines: countLines(from), newStart: 1, newLines: countLines(to), lines };
}

function countLines(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1 || text.length) count++;
  return count;
}
