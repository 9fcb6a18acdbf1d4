import { median, permutationTest, probit, quantile, sampleWithReplacement } from "simple-statistics";
import { Dice } from "../../training/dice.ts";

const RESAMPLES = 2000;
const PERMUTATIONS = 10_000;

/** A figure and its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

function seeded(): () => number {
  const dice = new Dice(1);
  return () => dice.next();
}

/** The percentile bootstrap. */
export function estimate<Item>(items: Item[], statistic: (items: Item[]) => number): Estimate {
  const random = seeded();
  const drawn = Array.from({ length: RESAMPLES }, () => statistic(sampleWithReplacement(items, items.length, random)));
  return { value: statistic(items), low: quantile(drawn, 0.025), high: quantile(drawn, 0.975) };
}

export const medianOf = (values: number[]): Estimate => estimate(values, median);

/** Wilson's interval, which stays open when every run agrees. */
export function rateOf(hits: number, count: number): Estimate {
  const [value, spread] = [hits / count, probit(0.975) ** 2 / count];
  const half = Math.sqrt(spread * value * (1 - value) + spread ** 2 / 4);
  const [low = 0, high = 1] = [-half, half].map((side) => (value + spread / 2 + side) / (1 + spread));
  return { value, low: Math.max(0, low), high: Math.min(1, high) };
}

/** The two-sided p of the rank-sum test, by permutation, so that ties and small samples need no correction. */
export function chanceOfDifference(first: number[], second: number[]): number {
  const pooled = [...first, ...second].sort((a, b) => a - b);
  const rank = (value: number): number => pooled.indexOf(value) + pooled.lastIndexOf(value);
  return permutationTest(first.map(rank), second.map(rank), "two_side", PERMUTATIONS, seeded());
}
