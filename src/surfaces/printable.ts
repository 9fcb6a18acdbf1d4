import stripAnsi from "strip-ansi";

/** Control characters, and the marks that reorder text so that a command reads as another. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a user, a tool or a model, with nothing left in it that a terminal would obey. */
export function printable(text: string): string {
  return stripAnsi(text).replace(UNPRINTABLE, "");
}

/** As `printable`, but nothing is hidden: for what the user is asked to approve. */
export function spelledOut(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
