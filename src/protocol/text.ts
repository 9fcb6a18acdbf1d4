import type { Entry } from "./inbox.ts";

/** At most `limit` characters: the start and the end, which say most, around a mark of what is left out. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  return `${text.slice(0, half)}\n[… ${text.length - 2 * half} characters left out …]\n${text.slice(-half)}`.toWellFormed();
}

/** The start of the text as one line of at most `limit` characters. */
export function headline(text: string, limit: number): string {
  const line = text
    .slice(0, limit * 4)
    .replace(/\s+/g, " ")
    .trim();
  return (line.length <= limit ? line : `${line.slice(0, limit - 1)}…`).toWellFormed();
}

/** The tag around all that reaches a model in mid-turn. Only the room may write it. */
export const REMINDER_TAG = "posy-reminder";

export function reminder(from: Entry["source"], body: string): string {
  return `<${REMINDER_TAG} from="${from}">\n${body}\n</${REMINDER_TAG}>`;
}

const GAP = String.raw`[\s\p{Cf}_\-‐-―]{0,8}`;
const LOOK_ALIKE = new RegExp(`[<＜﹤‹](?=${GAP}/?${GAP}${[...REMINDER_TAG.replace("-", "")].join(GAP)})`, "giu");

/** Disarms whatever in untrusted text could pass for a reminder. */
export function neutralise(text: string): string {
  return text.replace(LOOK_ALIKE, "&lt;");
}
