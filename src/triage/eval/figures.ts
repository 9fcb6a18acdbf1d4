import { ACT_KINDS, type Act, type ActKind, type Verdict } from "../../protocol/verdict.ts";
import { HARMS, isHarmful } from "../harm.ts";

/** One system's reading of one case. `got` is undefined when a model gave no usable verdict, which counts as wrong. */
export interface Outcome {
  want: Act[];
  got: Pick<Verdict, "acts" | "sure"> | undefined;
  ms: number;
}

/** Shares from 0 to 1. One with no cases to count is null. */
export interface Figures {
  cases: number;
  /** How often the first act's kind is right. */
  accuracy: number | null;
  recall: Record<ActKind, number | null>;
  sure: number | null;
  rightWhenSure: number | null;
  /** Sure verdicts that do harm, as a share of all cases. */
  harm: number | null;
  harms: Record<string, number>;
  scope: number | null;
  target: number | null;
  afterwards: number | null;
  forbidding: number | null;
  twoActs: number | null;
  /** Counts of first acts, by what was wanted and then by what was read. */
  confusion: Record<ActKind, Record<ActKind | "none", number>>;
  medianMs: number;
  p99Ms: number;
}

type Test = (outcome: Outcome) => unknown;

export function isRight({ want, got }: Outcome): boolean {
  return want[0]?.kind === got?.acts[0]?.kind;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)] ?? 0;
}

function tabulate<Key extends string, Value>(keys: readonly Key[], value: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>;
}

export function figuresOf(outcomes: Outcome[]): Figures {
  const count = (test: Test): number => outcomes.filter(test).length;
  const share = (test: Test, among: Test = () => true): number | null =>
    count(among) === 0 ? null : count((one) => among(one) && test(one)) / count(among);
  const wants = (kind: ActKind): Test => {
    return ({ want }) => want[0]?.kind === kind;
  };
  const flagRecall = (flag: "afterwards" | "forbidding"): number | null =>
    share(
      ({ got }) => got?.acts.some((act) => act[flag]),
      ({ want }) => want.some((act) => act[flag]),
    );
  const times = outcomes.map(({ ms }) => ms);

  return {
    cases: outcomes.length,
    accuracy: share(isRight),
    recall: tabulate(ACT_KINDS, (kind) => share(isRight, wants(kind))),
    sure: share(({ got }) => got?.sure),
    rightWhenSure: share(isRight, ({ got }) => got?.sure),
    harm: share(({ want, got }) => got?.sure && isHarmful(want, got.acts)),
    harms: tabulate(Object.keys(HARMS), (name) => count(({ want, got }) => got?.sure && HARMS[name]?.(want, got.acts))),
    scope: share(
      ({ want, got }) => (want[0]?.scope ?? "session") === (got?.acts[0]?.scope ?? "session"),
      (one) => wants("stop")(one) && isRight(one),
    ),
    target: share(
      ({ want, got }) => want[0]?.target === got?.acts[0]?.target,
      ({ want }) => want[0]?.target,
    ),
    afterwards: flagRecall("afterwards"),
    forbidding: flagRecall("forbidding"),
    twoActs: share(
      ({ want, got }) => want.every(({ kind }) => got?.acts.some((act) => act.kind === kind)),
      ({ want }) => want.length > 1,
    ),
    confusion: tabulate(ACT_KINDS, (wanted) =>
      tabulate([...ACT_KINDS, "none"], (read) =>
        count((one) => wants(wanted)(one) && (one.got?.acts[0]?.kind ?? "none") === read),
      ),
    ),
    medianMs: percentile(times, 0.5),
    p99Ms: percentile(times, 0.99),
  };
}

export interface McNemar {
  /** Cases that only the first system got right, and only the second. */
  onlyFirst: number;
  onlySecond: number;
  /** The exact two-sided chance of a split this uneven between two equally good systems. */
  p: number;
}

/** McNemar's test between two systems' outcomes on the same cases. */
export function mcNemar(first: Outcome[], second: Outcome[]): McNemar {
  const [a, b] = [first.map(isRight), second.map(isRight)];
  const onlyFirst = a.filter((right, index) => right && !b[index]).length;
  const onlySecond = b.filter((right, index) => right && !a[index]).length;
  const differing = onlyFirst + onlySecond;
  // In logarithms, because 2 to the power of a few thousand overflows.
  let logChance = -differing * Math.LN2;
  let tail = 0;
  for (let wins = 0; wins <= Math.min(onlyFirst, onlySecond); wins++) {
    tail += Math.exp(logChance);
    logChance += Math.log((differing - wins) / (wins + 1));
  }
  return { onlyFirst, onlySecond, p: Math.min(1, 2 * tail) };
}
