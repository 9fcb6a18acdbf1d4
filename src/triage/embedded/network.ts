import { type Candidate, type Input, MOST_TOKENS, type Token } from "./input.ts";
import type { Weights } from "./weights.ts";

/** For each of two acts: a logit for each class, and for no target followed by each candidate. */
export interface Logits {
  acts: number[][];
  targets: number[][];
}

const FLOAT = 4;
/** The matrix kernel works on four rows at a time. */
const ROWS = MOST_TOKENS + 4;

type Buffers = Record<
  "states" | "query" | "key" | "value" | "update" | "wide" | "rounded" | "scales" | "scores",
  number
>;

/** What the context's tokens come to: in each layer, and after the last that they pass through. */
interface ReadContext {
  id: string;
  layers: { keys: Float32Array; values: Float32Array }[];
  states: Float32Array;
}

/** The transformer that training/network.py defines. The remark's tokens come first, and the context's follow. */
export class Network {
  readonly #weights: Weights;
  readonly #width: number;
  readonly #at: Buffers;
  #context: ReadContext | undefined;

  constructor(weights: Weights) {
    this.#weights = weights;
    this.#width = weights.tensor("words").shape[1] ?? 0;
    const rows = (width: number): number => weights.reserve(ROWS * width * FLOAT);
    this.#at = {
      states: rows(this.#width),
      query: rows(this.#width),
      key: rows(this.#width),
      value: rows(this.#width),
      update: rows(this.#width),
      wide: rows(this.#width * 4),
      rounded: rows(this.#width * 2),
      scales: rows(1),
      scores: rows(1),
    };
  }

  /** The context sees only itself, so it can be read before the remark is known. The last one read is kept. */
  readContext(tokens: Token[]): ReadContext {
    const id = JSON.stringify(tokens);
    if (this.#context?.id === id) return this.#context;
    const { depth, contextDepth, contextPosition } = this.#weights.shape;
    const count = tokens.length;
    for (const [index, token] of tokens.entries()) this.#embed(token, index, index && contextPosition + index);
    this.#addAndNorm("norm", count);

    const copy = (at: number): Float32Array => this.#rows(at, 0, count).slice();
    const layers = Array.from({ length: depth }, (_, layer) => {
      this.#project(`layers.${layer}`, count);
      if (layer < contextDepth) this.#advance(`layers.${layer}`, count, count);
      return { keys: copy(this.#at.key), values: copy(this.#at.value) };
    });
    this.#context = { id, layers, states: copy(this.#at.states) };
    return this.#context;
  }

  run({ remark, context, candidates, ngrams }: Omit<Input, "clipped">): Logits {
    const { layers, states } = this.readContext(context);
    const afterRemark = (at: number): Float32Array => this.#rows(at, remark.length, context.length);
    for (const [index, token] of remark.entries()) this.#embed(token, index, index);
    this.#addAndNorm("norm", remark.length);

    for (const [layer, { keys, values }] of layers.entries()) {
      this.#project(`layers.${layer}`, remark.length);
      afterRemark(this.#at.key).set(keys);
      afterRemark(this.#at.value).set(values);
      // The heads read only the remark's first token, so the last layer computes no other.
      this.#advance(`layers.${layer}`, layer === layers.length - 1 ? 1 : remark.length, remark.length + context.length);
    }
    afterRemark(this.#at.states).set(states);

    this.#quantise(this.#at.states, 1, this.#width);
    const [first = [], second = []] = this.#head("acts");
    const acts = [this.#withNgrams(first, ngrams), second];
    const means = candidates.map((candidate) => this.#meanOf(candidate, remark.length));
    const targets = this.#head("pointer").map((pointer) => [
      pointer.at(-4) ?? 0,
      ...candidates.map(({ hints }, index) => {
        const match = dot(means[index] ?? [], pointer) / Math.sqrt(this.#width);
        return match + dot(hints, pointer.slice(this.#width));
      }),
    ]);
    return { acts, targets };
  }

  /** Blends in a linear model over n-grams, which errs in other places than the network does. */
  #withNgrams(logits: number[], ngrams: number[]): number[] {
    const { memory, tensor } = this.#weights;
    const table = new Int8Array(memory, tensor("ngrams").at);
    const scales = new Float32Array(memory, tensor("ngrams.scale").at, logits.length);
    return logits.map((logit, label) => {
      const total = ngrams.reduce((sum, row) => sum + (table[row * logits.length + label] ?? 0), 0);
      return logit + (total * (scales[label] ?? 0)) / Math.sqrt(ngrams.length);
    });
  }

  #rows(at: number, first: number, count = 1): Float32Array {
    return new Float32Array(this.#weights.memory, at + first * this.#width * FLOAT, count * this.#width);
  }

  /** Leaves the word and its marks in `states`, and its position in `update`. */
  #embed({ id, marks }: Token, row: number, position: number): void {
    const { memory, tensor } = this.#weights;
    const word = new Int8Array(memory, tensor("words").at + id * this.#width, this.#width);
    const [scale = 0] = new Float32Array(memory, tensor("words.scale").at + id * FLOAT, 1);
    const state = this.#rows(this.#at.states, row);
    for (let index = 0; index < state.length; index++) state[index] = (word[index] ?? 0) * scale;
    for (let bit = 0; marks >> bit > 0; bit++) {
      if ((marks >> bit) & 1) addTo(state, this.#rows(tensor("marks").at, bit));
    }
    this.#rows(this.#at.update, row).set(this.#rows(tensor("positions").at, position));
  }

  /** The first half of a layer: the keys and values of the first `rows` tokens. */
  #project(name: string, rows: number): void {
    this.#quantise(this.#at.states, rows, this.#width);
    this.#linear(`${name}.key`, rows, this.#at.key);
    this.#linear(`${name}.value`, rows, this.#at.value);
  }

  /** The second half: takes the first `advancing` tokens through it, each attending to the first `seen`. */
  #advance(name: string, advancing: number, seen: number): void {
    const { kernels, shape } = this.#weights;
    const { states, query, key, value, update, wide, scores } = this.#at;
    const width = this.#width;
    this.#linear(`${name}.query`, advancing, query);
    for (let row = 0; row < advancing; row++) {
      const own = row * width * FLOAT;
      kernels.attend(query + own, key, value, seen, width, shape.heads, scores, wide + own);
    }
    this.#quantise(wide, advancing, width);
    this.#linear(`${name}.mix`, advancing, update);
    this.#addAndNorm(`${name}.mix_norm`, advancing);

    this.#quantise(states, advancing, width);
    const hidden = this.#linear(`${name}.up`, advancing, wide);
    kernels.gelu(wide, advancing * hidden);
    this.#quantise(wide, advancing, hidden);
    this.#linear(`${name}.down`, advancing, update);
    this.#addAndNorm(`${name}.down_norm`, advancing);
  }

  #quantise(input: number, rows: number, width: number): void {
    this.#weights.kernels.quantise(input, this.#at.rounded, this.#at.scales, rows, width);
  }

  /** Multiplies the rows last quantised by a weight matrix, and returns the width of the result. */
  #linear(name: string, rows: number, output: number): number {
    const { kernels, tensor } = this.#weights;
    const { at, shape } = tensor(`${name}.weight`);
    const [outputs, width] = [(shape[0] ?? 0) * 8, (shape[1] ?? 0) * 2];
    const [scales, biases] = [tensor(`${name}.scale`).at, tensor(`${name}.bias`).at];
    kernels.linear(this.#at.rounded, this.#at.scales, rows, width, at, scales, biases, output, outputs);
    return outputs;
  }

  #addAndNorm(name: string, rows: number): void {
    const { kernels, tensor } = this.#weights;
    const [gains, biases] = [tensor(`${name}.weight`).at, tensor(`${name}.bias`).at];
    kernels.addAndNorm(this.#at.states, this.#at.update, rows, this.#width, gains, biases);
  }

  /** A head's outputs for the first act and for the second. */
  #head(name: string): number[][] {
    const count = this.#linear(name, 1, this.#at.wide);
    const outputs = [...new Float32Array(this.#weights.memory, this.#at.wide, count)];
    return [outputs.slice(0, count / 2), outputs.slice(count / 2)];
  }

  #meanOf({ start, end }: Candidate, offset: number): number[] {
    const total = new Float32Array(this.#width);
    for (let row = start; row < end; row++) addTo(total, this.#rows(this.#at.states, offset + row));
    return Array.from(total, (value) => value / (end - start));
  }
}

function addTo(total: Float32Array, addend: Float32Array): void {
  for (let index = 0; index < total.length; index++) total[index] = (total[index] ?? 0) + (addend[index] ?? 0);
}

/** Over the length of the first vector. */
function dot(a: number[], b: number[]): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}
