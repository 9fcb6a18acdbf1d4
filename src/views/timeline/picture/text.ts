import { headline } from "../../../protocol/text.ts";
import { legible } from "../describe.ts";

export const FONT_PX = 12;
const WIDE = /[\u1100-\u115f\u2e80-\uffdc\p{Extended_Pictographic}\u{20000}-\u{3ffff}…→]/u;
const NARROW = /[ !'(),.:;/Ifijlrt|-]/;
const BROAD = /[@%A-Zmw]/;

/** An estimate, since an SVG file has no browser to ask. It errs on the wide side. */
function widthOfCharacter(character: string, mono: boolean): number {
  if (WIDE.test(character)) return FONT_PX * 1.04;
  return FONT_PX * (mono ? 0.61 : NARROW.test(character) ? 0.33 : BROAD.test(character) ? 0.82 : 0.57);
}

export function widthOf(text: string): number {
  return [...text].reduce((width, character) => width + widthOfCharacter(character, false), 0);
}

/** The room for a label that starts beside `x`, up to `limit` or the first fence that would strike it through. */
export function roomBeside(x: number, limit: number, fences: readonly number[]): number {
  return fences.reduce((end, fence) => (fence > x + FONT_PX && fence < end ? fence : end), limit) - x;
}

export function oneLine(text: string, characters = 200): string {
  return legible(headline(text, characters));
}

/** As much of the text's start as fits, or nothing if too little does to be worth reading. */
export function fitted(text: string, room: number, mono = false): string {
  if (room < FONT_PX * 1.5) return "";
  const line = oneLine(text);
  let [width, kept] = [0, ""];
  for (const character of line) {
    width += widthOfCharacter(character, mono);
    if (width > room) return room < FONT_PX * 3.5 ? "" : `${kept.trimEnd()}…`;
    if (width <= room - FONT_PX) kept += character;
  }
  return line;
}
