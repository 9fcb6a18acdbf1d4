import { Markdown, type MarkdownTheme } from "@earendil-works/pi-tui/dist/components/markdown.js";
import { printable } from "../printable.ts";
import { highlight } from "./highlight.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { wrap } from "./text.ts";
import { bold, code, dim, italic, plain, struck, underline } from "./theme.ts";

/** Stands for a code fence, whose line is then left out. Text that has been cleaned cannot hold it. */
const FENCE = "\x1b[10m";

const THEME: MarkdownTheme = {
  heading: bold,
  link: underline,
  linkUrl: dim,
  code,
  codeBlock: plain,
  codeBlockBorder: () => FENCE,
  quote: italic,
  quoteBorder: dim,
  hr: dim,
  listBullet: dim,
  bold,
  italic,
  strikethrough: struck,
  underline,
  highlightCode: highlight,
};

/** Draws text that is safe already. */
export type DrawMarkdown = (text: string, width: number) => string[];

/** One for each text, because it keeps what it has drawn while the text grows. */
export function newMarkdown(): DrawMarkdown {
  let drawn: { text: string; width: number; lines: string[] }[] = [];
  return (text, width) => {
    drawn = piecesOf(text).map((piece, index) => {
      const kept = drawn[index];
      if (kept?.width === width && kept.text === piece.text) return kept;
      return { text: piece.text, width, lines: [...(piece.apart ? [""] : []), ...drawPiece(piece, width)] };
    });
    return drawn.flatMap(({ lines }) => lines);
  };
}

function drawPiece({ text, tangled }: Piece, width: number): string[] {
  if (tangled) return wrap(text.trimEnd(), width);
  try {
    const lines = new Markdown(text.trimEnd(), 0, 0, THEME)
      .render(Math.max(8, width))
      .filter((line) => !line.includes(FENCE) || /[^\s│]/.test(printable(line)))
      .map((line) => line.replace(FENCE, "").trimEnd());
    return lines.slice(0, lines.findLastIndex((line) => line !== "") + 1);
  } catch {
    // Nesting deep enough to overflow the parser's stack must not take the room with it.
    return wrap(text.trimEnd(), width);
  }
}
