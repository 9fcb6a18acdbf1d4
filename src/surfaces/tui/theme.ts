import type { SelectListTheme } from "./kit.ts";

export type Paint = (text: string) => string;

function style(on: number, off: number): Paint {
  return (text) => (text === "" ? "" : `\x1b[${on}m${text}\x1b[${off}m`);
}

/** The terminal's own sixteen colours, which suit its background, light or dark. No meaning rests on colour alone. */
function colour(code: number): Paint {
  const paint = style(code, 39);
  return (text) => (process.env.NO_COLOR ? text : paint(text));
}

export const bold = style(1, 22);
export const dim = style(2, 22);
export const italic = style(3, 23);
export const underline = style(4, 24);
export const inverse = style(7, 27);
export const struck = style(9, 29);
export const plain: Paint = (text) => text;

export const bad = colour(31);
export const good = colour(32);
export const warn = colour(33);
/** Plain blue is unreadable on many dark backgrounds. */
export const code = colour(94);
/** The user, and Posy's own mark. */
export const accent = colour(35);
export const reception = colour(36);

export const LIST_THEME: SelectListTheme = {
  selectedPrefix: accent,
  selectedText: accent,
  description: dim,
  scrollInfo: dim,
  noMatch: dim,
};
