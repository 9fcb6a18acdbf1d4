export const MOST_DEPTH = 24;
const MOST = { characters: 60_000, marksInParagraph: 1000, cells: 10_000 };
const FENCED = /^```.*?(^```|$(?!.))/gms;
const TOO_DEEP = new RegExp(String.raw`^ *(?:> ?|[-*+] +|\d+[.)] +){${MOST_DEPTH}}`, "m");

/** Parsing or drawing this as Markdown could hold up the page, so it is shown as it was written. */
export function isTangled(text: string): boolean {
  if (text.length > MOST.characters) return true;
  const prose = text.replace(FENCED, "");
  return TOO_DEEP.test(prose) || prose.split("\n\n").some(isCrowded);
}

function isCrowded(paragraph: string): boolean {
  const lines = paragraph.split("\n");
  // A table fills out its short rows, so a few kilobytes can make a million cells.
  const columns = Math.max(...lines.map((line) => line.split("|").length - 1));
  return columns * lines.length > MOST.cells || paragraph.replace(/[^*_[~<]/g, "").length > MOST.marksInParagraph;
}
