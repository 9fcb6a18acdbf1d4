// The network's arithmetic, in AssemblyScript with 128-bit SIMD. `npm run build:kernels` compiles it to weights/.
// Pointers are byte offsets into the imported memory. Matrices are row-major, with widths that are multiples of 16.

/** Small enough that 1,536 products with 8-bit weights cannot overflow a 32-bit sum. */
const LARGEST_ACTIVATION: f32 = 8191;

function sum(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

function largest(lanes: v128): f32 {
  const pairs = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

/** e to the power of each lane: a power of two from the exponent bits, times a series for the rest. */
function exp(x: v128): v128 {
  const bounded = f32x4.pmin(f32x4.pmax(x, f32x4.splat(-60)), f32x4.splat(60));
  const whole = f32x4.nearest(f32x4.mul(bounded, f32x4.splat(Mathf.LOG2E)));
  const rest = f32x4.sub(bounded, f32x4.mul(whole, f32x4.splat(Mathf.LN2)));
  let series = f32x4.add(f32x4.mul(rest, f32x4.splat(1.0 / 24)), f32x4.splat(1.0 / 6));
  series = f32x4.add(f32x4.mul(rest, series), f32x4.splat(0.5));
  series = f32x4.add(f32x4.mul(rest, series), f32x4.splat(1));
  series = f32x4.add(f32x4.mul(rest, series), f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 23));
}

/** Rounds each row of floats to 16-bit integers, and stores the scale that undoes it. */
export function quantise(input: usize, output: usize, scales: usize, rows: usize, width: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    const from = input + row * width * 4;
    let peak = f32x4.splat(1e-20);
    for (let at: usize = 0; at < width * 4; at += 16) peak = f32x4.pmax(peak, f32x4.abs(v128.load(from + at)));
    const scale = largest(peak) / LARGEST_ACTIVATION;
    store<f32>(scales + row * 4, scale);
    const factor = f32x4.splat(1 / scale);
    for (let at: usize = 0; at < width; at += 8) {
      const low = i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(from + at * 4), factor)));
      const high = i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(from + at * 4, 16), factor)));
      v128.store(output + (row * width + at) * 2, i16x8.narrow_i32x4_s(low, high));
    }
  }
}

function storeOutputs(to: usize, sums: v128, rowScale: usize, scales: usize, biases: usize): void {
  const scale = f32x4.mul(v128.load32_splat(rowScale), v128.load(scales));
  v128.store(to, f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(sums), scale), v128.load(biases)));
}

/**
 * output = input × weightsᵀ + biases, for quantised input, in tiles of four rows by eight outputs. It may touch up to
 * three rows past the last. The 8-bit weights are laid out [outputs / 8][width / 2][8 outputs][2 inputs], so that a tile
 * reads them in order, and one dot product gives four outputs their share of two inputs.
 */
export function linear(
  input: usize,
  rowScales: usize,
  rows: usize,
  width: usize,
  weights: usize,
  scales: usize,
  biases: usize,
  output: usize,
  outputs: usize,
): void {
  for (let column: usize = 0; column < outputs; column += 8) {
    for (let row: usize = 0; row < rows; row += 4) {
      let a0 = i32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      const stride = width * 2;
      let x = input + row * stride;
      let w = weights + column * width;
      const end = w + width * 8;
      do {
        const w0 = v128.load8x8_s(w);
        const w1 = v128.load8x8_s(w, 8);
        let pair = v128.load32_splat(x);
        a0 = i32x4.add(a0, i32x4.dot_i16x8_s(pair, w0));
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(pair, w1));
        pair = v128.load32_splat(x + stride);
        b0 = i32x4.add(b0, i32x4.dot_i16x8_s(pair, w0));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(pair, w1));
        pair = v128.load32_splat(x + stride * 2);
        c0 = i32x4.add(c0, i32x4.dot_i16x8_s(pair, w0));
        c1 = i32x4.add(c1, i32x4.dot_i16x8_s(pair, w1));
        pair = v128.load32_splat(x + stride * 3);
        d0 = i32x4.add(d0, i32x4.dot_i16x8_s(pair, w0));
        d1 = i32x4.add(d1, i32x4.dot_i16x8_s(pair, w1));
        x += 4;
        w += 16;
      } while (w < end);
      const to = output + (row * outputs + column) * 4;
      const next = outputs * 4;
      const rowScale = rowScales + row * 4;
      const scale = scales + column * 4;
      const bias = biases + column * 4;
      storeOutputs(to, a0, rowScale, scale, bias);
      storeOutputs(to + 16, a1, rowScale, scale + 16, bias + 16);
      storeOutputs(to + next, b0, rowScale + 4, scale, bias);
      storeOutputs(to + next + 16, b1, rowScale + 4, scale + 16, bias + 16);
      storeOutputs(to + next * 2, c0, rowScale + 8, scale, bias);
      storeOutputs(to + next * 2 + 16, c1, rowScale + 8, scale + 16, bias + 16);
      storeOutputs(to + next * 3, d0, rowScale + 12, scale, bias);
      storeOutputs(to + next * 3 + 16, d1, rowScale + 12, scale + 16, bias + 16);
    }
  }
}

/** GELU in place, by its tanh form, written as x · sigmoid(u). */
export function gelu(values: usize, count: usize): void {
  for (let at = values; at < values + count * 4; at += 16) {
    const x = v128.load(at);
    const u = f32x4.mul(x, f32x4.add(f32x4.splat(-1.5957691), f32x4.mul(f32x4.mul(x, x), f32x4.splat(-0.0713548))));
    v128.store(at, f32x4.div(x, f32x4.add(f32x4.splat(1), exp(u))));
  }
}

/** states = layerNorm(states + addend), row by row. */
export function addAndNorm(states: usize, addend: usize, rows: usize, width: usize, gains: usize, biases: usize): void {
  const bytes = width * 4;
  for (let row: usize = 0; row < rows; row++) {
    const state = states + row * bytes;
    let total = f32x4.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) {
      const value = f32x4.add(v128.load(state + at), v128.load(addend + row * bytes + at));
      v128.store(state + at, value);
      total = f32x4.add(total, value);
    }
    const mean = f32x4.splat(sum(total) / <f32>width);
    let squares = f32x4.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) {
      const centred = f32x4.sub(v128.load(state + at), mean);
      squares = f32x4.add(squares, f32x4.mul(centred, centred));
    }
    const factor = f32x4.splat(1 / sqrt<f32>(sum(squares) / <f32>width + 1e-12));
    for (let at: usize = 0; at < bytes; at += 16) {
      const normal = f32x4.mul(f32x4.sub(v128.load(state + at), mean), factor);
      v128.store(state + at, f32x4.add(f32x4.mul(normal, v128.load(gains + at)), v128.load(biases + at)));
    }
  }
}

/** One token's attention, in every head, over `count` keys and values. `scores` is room for count + 3 floats. */
export function attend(
  query: usize,
  keys: usize,
  values: usize,
  count: usize,
  width: usize,
  heads: usize,
  scores: usize,
  output: usize,
): void {
  const bytes = width * 4;
  const headBytes = bytes / heads;
  const temper: f32 = 1 / sqrt<f32>(<f32>(width / heads));
  for (let head: usize = 0; head < bytes; head += headBytes) {
    let peak: f32 = -Infinity;
    for (let key: usize = 0; key < count; key++) {
      let dot = f32x4.splat(0);
      for (let at = head; at < head + headBytes; at += 16) {
        dot = f32x4.add(dot, f32x4.mul(v128.load(query + at), v128.load(keys + key * bytes + at)));
      }
      const score = sum(dot) * temper;
      store<f32>(scores + key * 4, score);
      peak = max(peak, score);
    }
    for (let key = count; key < count + 3; key++) store<f32>(scores + key * 4, -Infinity);
    let total = f32x4.splat(0);
    for (let at = scores; at < scores + count * 4; at += 16) {
      const weights = exp(f32x4.sub(v128.load(at), f32x4.splat(peak)));
      v128.store(at, weights);
      total = f32x4.add(total, weights);
    }
    const share = f32x4.splat(1 / sum(total));
    for (let at = head; at < head + headBytes; at += 32) {
      let low = f32x4.splat(0);
      let high = low;
      for (let key: usize = 0; key < count; key++) {
        const weight = v128.load32_splat(scores + key * 4);
        low = f32x4.add(low, f32x4.mul(weight, v128.load(values + key * bytes + at)));
        high = f32x4.add(high, f32x4.mul(weight, v128.load(values + key * bytes + at, 16)));
      }
      v128.store(output + at, f32x4.mul(low, share));
      v128.store(output + at, f32x4.mul(high, share), 16);
    }
  }
}
