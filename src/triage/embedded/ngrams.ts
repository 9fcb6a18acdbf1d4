import { clip } from "../text.ts";

/** Rows in the n-gram table. N-grams that hash alike share one. */
const BUCKETS = 2 ** 17;
const MOST_CHARACTERS = 200;

function bucketOf(feature: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < feature.length; at++) hash = Math.imul(hash ^ feature.charCodeAt(at), 0x01000193);
  return ((hash >>> 17) ^ hash) & (BUCKETS - 1);
}

/** The table's rows for a normalised remark: its runs of characters, its tokens and pairs of them, and their marks. */
export function ngramsOf(text: string, tokens: { id: number; marks: number }[]): number[] {
  const padded = `^${clip(text, MOST_CHARACTERS)}$`;
  const features = [1, 2, 3, 4].flatMap((size) =>
    Array.from({ length: padded.length - size + 1 }, (_, start) => padded.slice(start, start + size)),
  );
  for (const [index, { id, marks }] of tokens.entries()) {
    features.push(`token ${id}`, `tokens ${id} ${tokens[index + 1]?.id}`);
    if (marks > 0) features.push(`marked ${id} ${marks}`);
    for (let bit = 0; marks >> bit > 0; bit++) if ((marks >> bit) & 1) features.push(`mark ${bit}`);
  }
  return [...new Set(features.map(bucketOf))];
}
