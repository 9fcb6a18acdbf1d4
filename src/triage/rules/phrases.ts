/** Spaces and the punctuation that changes no meaning. Quotes and question marks do, so they stay. */
const IGNORED = /[\s.,!¡:;~…。、\-—'*]/g;

function squeeze(text: string): string {
  // Runs of a letter collapse, so that "stoooop" and "停停停" read as the plain word.
  return text.replace(IGNORED, "").replace(/(.)\1+/gu, "$1");
}

/** Words and phrases, separated by `|`, each list under its meaning. */
export type Lexicon<Meaning extends string> = Record<Meaning, string>;

/**
 * Makes a reader that gives the meanings of a remark built wholly from the lexicon's phrases, in any order and with any
 * repeats. It gives undefined when anything else is in the remark.
 */
export function wholeRemarkReader<Meaning extends string>(
  lexicon: Lexicon<Meaning>,
): (text: string) => Set<Meaning> | undefined {
  const phrases = (Object.entries(lexicon) as [Meaning, string][])
    .flatMap(([meaning, list]) => list.split("|").map((phrase) => ({ meaning, phrase: phrase.trim() })))
    .map(({ meaning, phrase }) => ({ meaning, letters: squeeze(phrase.normalize("NFKC")) }))
    .filter(({ letters }) => letters !== "")
    .sort((a, b) => b.letters.length - a.letters.length);

  return (text) => {
    const pieces = text.split(IGNORED).filter((piece) => piece !== "");
    const letters = pieces.map(squeeze).join("");
    // Phrases meet only between words, so "sandstop" is not "s and stop". Chinese and Japanese have no spaces to go by.
    const breaks = new Set([0]);
    let offset = 0;
    for (const piece of pieces) {
      offset += squeeze(piece).length;
      breaks.add(offset);
    }
    const canBreak = (at: number): boolean => breaks.has(at) || /[^ -\u052f]/.test(letters.slice(at - 1, at + 1));
    const reached = new Map<number, Meaning[]>([[0, []]]);
    for (let at = 0; at < letters.length; at++) {
      const meanings = reached.get(at);
      if (!meanings) continue;
      for (const phrase of phrases) {
        const end = matchEnd(letters, at, phrase.letters);
        if (end > at && canBreak(end) && !reached.has(end)) reached.set(end, [...meanings, phrase.meaning]);
      }
    }
    const meanings = letters === "" ? undefined : reached.get(letters.length);
    return meanings && new Set(meanings);
  };
}

/** Where the phrase ends if it starts at `at`, or -1. A letter that closes one word and opens the next stands twice. */
function matchEnd(letters: string, at: number, phrase: string): number {
  let end = at;
  for (let index = 0; index < phrase.length; index++) {
    if (index > 0 && letters[end] === phrase[index - 1]) end++;
    if (letters[end] !== phrase[index]) return -1;
    end++;
  }
  return end;
}
