import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { rowsOf } from "../../../views/diff.ts";
import { printable, spelledOut } from "../../printable.ts";
import type { PageWords } from "./words.ts";

/** A fold counts a long line as many, so that one line of a megabyte is folded too. */
const LINE_CHARACTERS = 400;
/** Each press shows this many more. */
const UNFOLDED_LINES = 500;

interface FoldedProps {
  text: string;
  lines: number;
  /** Shows the end, where output says most. */
  tail?: boolean;
  class?: string;
  words: PageWords;
}

/** Anyone's text, as text. Only what is shown is put in the document. */
export function Folded({ text, lines, tail, words, class: look = "" }: FoldedProps): JSX.Element {
  const [extra, setExtra] = useState(0);
  const all = useMemo(() => text.split("\n"), [text]);
  const limit = lines + extra;
  // A fold that would hide a single line shows it instead.
  const kept = all.length <= limit + 1 ? all : tail ? all.slice(-limit) : all.slice(0, limit);
  const whole = kept.join("\n");
  const shown = tail ? whole.slice(-limit * LINE_CHARACTERS) : whole.slice(0, limit * LINE_CHARACTERS);
  const hidden = all.length - kept.length;
  const fold = shown.length < text.length && (
    <button type="button" class="fold" onClick={() => setExtra(extra + UNFOLDED_LINES)}>
      {hidden > 0 ? words.more(hidden) : words.showAll}
    </button>
  );
  return (
    <div class={`folded ${look}`}>
      {tail && fold}
      <div>{printable(shown.toWellFormed())}</div>
      {!tail && fold}
    </div>
  );
}

export function Diff({ diff, lines, words }: { diff: string; lines: number; words: PageWords }): JSX.Element {
  const [extra, setExtra] = useState(0);
  const rows = useMemo(() => rowsOf(spelledOut(diff.replaceAll("\r\n", "\n"))), [diff]);
  const shown = rows.length <= lines + extra + 1 ? rows : rows.slice(0, lines + extra);
  return (
    <div class="diff">
      {shown.map(({ kind, number, text }, index) => (
        <div key={index} data-row={kind}>
          <span class="gutter">{kind === "gap" ? "⋯" : number}</span>
          <span class="gutter">{kind.length === 1 && kind}</span>
          <span>{text}</span>
        </div>
      ))}
      {shown.length < rows.length && (
        <button type="button" class="fold" onClick={() => setExtra(extra + UNFOLDED_LINES)}>
          {words.more(rows.length - shown.length)}
        </button>
      )}
    </div>
  );
}
