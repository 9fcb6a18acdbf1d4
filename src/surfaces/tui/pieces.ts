/** A piece ends at the first gap between blocks past this size, or else inside a block past the second. */
const [SMALL, LARGE] = [400, 1500];
/** The parser's time grows with the square of the marks on a line. No writer needs this many. */
const MOST_MARKS = 200;

export interface Piece {
  text: string;
  /** A blank line stands before it. */
  apart: boolean;
  /** Parsing it would hold up the keys. */
  tangled: boolean;
}

/**
 * Cuts Markdown into pieces that draw the same apart as together. As the text grows only the last piece changes, so a
 * frame costs the same however long the answer is.
 */
export function piecesOf(markdown: string): Piece[] {
  let piece: Piece = { text: "", apart: false, tangled: false };
  const pieces = [piece];
  let fence: { mark: string; opening: string } | undefined;
  let afterBlank = false;
  for (const line of markdown.split("\n")) {
    const [, mark, info = ""] = /^ *(`{3,}(?!.*`)|~{3,})(.*)/.exec(line) ?? [];
    const closes = fence !== undefined && mark?.startsWith(fence.mark) === true && info.trim() === "";
    const mayCut = fence ? !closes && line !== "" && !afterBlank && /^\S/.test(fence.opening) : /^[^\s|]/.test(line);
    if (mayCut && piece.text.length > (afterBlank ? SMALL : LARGE) && (afterBlank || fence || !line.includes("|"))) {
      if (fence) piece.text += fence.mark;
      piece = { text: fence ? `${fence.opening}\n` : "", apart: afterBlank, tangled: false };
      pieces.push(piece);
    }
    // A link's definition may be pieces away from its use, so it is shown rather than resolved.
    piece.text += `${!fence && /^\[[^\]]+\]:/.test(line) ? "\\" : ""}${line}\n`;
    piece.tangled ||=
      !fence && line.length > MOST_MARKS && line.split(/[*_~`$[<>]/, MOST_MARKS + 1).length > MOST_MARKS;
    fence = closes ? undefined : (fence ?? (mark ? { mark, opening: line } : undefined));
    afterBlank = line.trim() === "";
  }
  piece.text = piece.text.slice(0, -1);
  return pieces;
}
