// npm run simulate -- [COUNT] [FIRST_SEED]
import { firstFailure } from "./simulate.ts";

const [count = 1_000_000, from = 1] = process.argv.slice(2).map(Number);
const start = performance.now();
const failure = firstFailure(from, count);
console.log(
  failure ??
    `Seeds ${from} to ${from + count - 1} broke no rule (${((performance.now() - start) / 1000).toFixed(0)} s).`,
);
process.exitCode = failure ? 1 : 0;
