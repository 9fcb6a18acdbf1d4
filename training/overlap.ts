import type { TriageCase } from "../src/protocol/verdict.ts";
import { HAN, normalise } from "../src/triage/text.ts";

/** Shorter remarks, such as "hold on" or "到哪了", are the common stock of the language, and any two writers share them. */
const SHORTEST = { latin: 20, han: 8 };
const LEAST_SIMILARITY = 0.8;

function shingles(text: string): Set<string> {
  const letters = normalise(text).replace(/[^\p{L}\p{N}]/gu, "");
  const han = HAN.test(letters);
  if (letters.length < SHORTEST[han ? "han" : "latin"]) return new Set();
  const size = han ? 2 : 4;
  return new Set(Array.from({ length: letters.length - size + 1 }, (_, at) => letters.slice(at, at + size)));
}

/** Makes a test for whether a remark nearly repeats one of `cases`, by the Jaccard similarity of their character n-grams. */
export function nearDuplicateOf(cases: Pick<TriageCase, "text">[]): (text: string) => boolean {
  const holders = new Map<string, Set<string>[]>();
  for (const { text } of cases) {
    const own = shingles(text);
    for (const shingle of own) holders.get(shingle)?.push(own) ?? holders.set(shingle, [own]);
  }
  return (text) => {
    const own = shingles(text);
    const shared = new Map<Set<string>, number>();
    for (const shingle of own) {
      for (const other of holders.get(shingle) ?? []) shared.set(other, (shared.get(other) ?? 0) + 1);
    }
    return [...shared].some(([other, count]) => count / (own.size + other.size - count) >= LEAST_SIMILARITY);
  };
}
