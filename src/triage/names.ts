import type { ExecutorName } from "../protocol/ids.ts";
import type { TriageContext } from "../protocol/verdict.ts";
import { normalise } from "./text.ts";

export interface Mention {
  name: ExecutorName;
  start: number;
  end: number;
}

/** A name inside a longer word, a path or a file name is not a mention. */
const JOINS_BEFORE = /[a-z0-9_/.-]$/;
const JOINS_AFTER = /^(?:[a-z0-9_/]|[.-][a-z0-9])/;

/** Where a normalised remark names executors, in the order spoken. */
export function mentionsIn(text: string, { executors }: TriageContext): Mention[] {
  const found: Mention[] = [];
  for (const { name } of executors.toSorted((a, b) => b.name.length - a.name.length)) {
    const spelling = normalise(name);
    if (spelling === "") continue;
    const latin = /^[a-z0-9]/.test(spelling);
    for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + 1)) {
      const end = start + spelling.length;
      if (latin && (JOINS_BEFORE.test(text.charAt(start - 1)) || JOINS_AFTER.test(text.slice(end, end + 2)))) continue;
      if (found.some((other) => start < other.end && other.start < end)) continue;
      found.push({ name, start: text[start - 1] === "@" ? start - 1 : start, end });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

export interface Addressed {
  /** The remark without the name. */
  words: string;
  target?: ExecutorName;
}

/** Takes off a name that opens or closes a normalised remark, when it is the only name in it. */
export function addressee(text: string, context: TriageContext): Addressed {
  const [mention, ...others] = mentionsIn(text, context);
  if (!mention || others.length > 0) return { words: text };
  const before = text.slice(0, mention.start);
  const after = text.slice(mention.end);
  if (/^(?:hey |ok |让|叫|喂)?[ ,]*$/.test(before))
    return { words: after.replace(/^[ ,:、]+/, ""), target: mention.name };
  if (/^[ .!。]*$/.test(after)) return { words: before.replace(/[ ,]+$/, ""), target: mention.name };
  return { words: text };
}

const SENTENCE_END = /[.?!;] |[。？！；]|\?(?=\p{Script=Han})/gu;

/** What a remark says before its last sentence, when that sentence turns to an executor not named until then. */
export function beforeTurningToAnother(text: string, context: TriageContext): string | undefined {
  const end = [...text.slice(0, -1).matchAll(SENTENCE_END)].at(-1);
  if (!end) return undefined;
  const [before, after] = [text.slice(0, end.index + 1), text.slice(end.index + 1)];
  const named = (part: string): ExecutorName[] => mentionsIn(normalise(part), context).map(({ name }) => name);
  return named(after).some((name) => !named(before).includes(name)) ? before : undefined;
}
