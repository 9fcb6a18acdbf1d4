import { setImmediate as breathe } from "node:timers/promises";

/** The first rows of the vocabulary. */
export const START = 0;
export const SEPARATOR = 1;
export const UNKNOWN = 2;

const WORD_START = "▁";
const LONGEST_PIECE = 16;
const UNKNOWN_SCORE = -30;
const ROWS_BETWEEN_BREATHS = 2000;

export interface Piece {
  id: number;
  /** Its place in the text. The space before a word belongs to the word's first piece. */
  start: number;
  end: number;
}

/** A unigram tokenizer: of all the ways to cut a text into known pieces, it takes the likeliest. */
export class Tokenizer {
  readonly #ids = new Map<string, number>();
  readonly #scores: number[] = [];

  /** Reads `piece<TAB>log-probability` rows, and lets other work run as it goes. */
  static async parse(table: string): Promise<Tokenizer> {
    const tokenizer = new Tokenizer();
    for (const [, piece = "", score] of table.matchAll(/^(.+)\t(.+)$/gm)) {
      const id = tokenizer.#scores.push(Number(score)) - 1;
      if (id > UNKNOWN) tokenizer.#ids.set(piece, id);
      if (id % ROWS_BETWEEN_BREATHS === 0) await breathe();
    }
    return tokenizer;
  }

  get size(): number {
    return this.#scores.length;
  }

  /** Cuts a normalised text. */
  cut(text: string): Piece[] {
    if (text === "") return [];
    const marked = WORD_START + text.replaceAll(" ", WORD_START);
    const best = [{ score: 0, id: UNKNOWN, from: 0 }];
    for (let end = 1; end <= marked.length; end++) {
      let choice = { score: (best[end - 1]?.score ?? 0) + UNKNOWN_SCORE, id: UNKNOWN, from: end - 1 };
      for (let from = end - 1; from >= Math.max(0, end - LONGEST_PIECE); from--) {
        const id = this.#ids.get(marked.slice(from, end));
        const score = id === undefined ? -Infinity : (best[from]?.score ?? 0) + (this.#scores[id] ?? 0);
        if (id !== undefined && score > choice.score) choice = { score, id, from };
        if (marked[from] === WORD_START) break;
      }
      best.push(choice);
    }

    const pieces: Piece[] = [];
    for (let end = marked.length; end > 0; ) {
      const { id, from } = best[end] ?? { id: UNKNOWN, from: 0 };
      const repeatsUnknown = id === UNKNOWN && pieces.at(-1)?.id === UNKNOWN;
      // A text that opens with a Chinese character would spend a piece on the word-start mark alone.
      if (end > 1 && !repeatsUnknown) pieces.push({ id, start: Math.max(0, from - 1), end: end - 1 });
      end = from;
    }
    return pieces.reverse();
  }
}
