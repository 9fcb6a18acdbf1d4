import { quantile, sum } from "simple-statistics";
import { figure, table } from "../support/markdown.ts";
import { chanceOfDifference, type Estimate, estimate, medianOf, rateOf } from "../support/statistics.ts";
import { CAUSES } from "./judge.ts";
import type { Figures } from "./measure.ts";
import { CONDITIONS, type Scenario } from "./stage.ts";
import type { Result } from "./trial.ts";

const NONE = "–";
const LISTED_FAILURES = 60;

type Sides = [Result[], Result[]];

const byCondition = (results: Result[]): Sides =>
  CONDITIONS.map((wanted) => results.filter(({ condition }) => condition === wanted)) as Sides;
const among = (results: Result[], scenarios: Scenario[]): Result[] =>
  results.filter(({ scenario }) => scenarios.some(({ name }) => name === scenario));
const valuesOf = (results: Result[], name: keyof Figures): number[] =>
  results.flatMap(({ figures }) => figures?.[name] ?? []);
const passes = (results: Result[]): number[] => results.map(({ failure }) => (failure ? 0 : 1));

const percent = (share: number): string => `${figure(share * 100)}%`;
const interval = ({ value, low, high }: Estimate, show = figure): string =>
  `${show(value)} (${show(low)}–${show(high)})`;
const middle = (values: number[]): string => (values.length > 0 ? figure(quantile(values, 0.5)) : NONE);

function chance([first = [], second = []]: number[][]): string {
  if (first.length === 0 || second.length === 0) return NONE;
  const p = chanceOfDifference(first, second);
  return p < 0.001 ? "< 0.001" : p.toPrecision(2);
}

/** Each side's median with its interval, and p. */
function compared(sides: Sides, name: keyof Figures): string[] {
  const samples = sides.map((side) => valuesOf(side, name));
  return [...samples.map((values) => (values.length > 0 ? interval(medianOf(values)) : NONE)), chance(samples)];
}

function passRate(outcomes: number[]): string {
  const { low, high } = rateOf(sum(outcomes), outcomes.length);
  return `${sum(outcomes)}/${outcomes.length} (${percent(low)}–${percent(high)})`;
}

function receptionShare(results: Result[]): string {
  const share = (runs: Result[]): number => sum(valuesOf(runs, "receptionTokens")) / sum(valuesOf(runs, "tokens"));
  const counted = results.filter(({ figures }) => figures?.tokens);
  return counted.length > 0 ? interval(estimate(counted, share), percent) : NONE;
}

function overall(all: Result[], scenarios: Scenario[]): string {
  const results = among(all, scenarios);
  const inQuiet = among(
    all,
    scenarios.filter(({ quiet }) => quiet),
  );
  const sides = byCondition(results);
  const rates = (outcomes: number[][]): string[] => [...outcomes.map(passRate), chance(outcomes)];
  const rightOutcomes = (side: Result[]): number[] =>
    side.map(({ failure }) => (!failure || failure.cause === "harmless" || failure.cause === "promise" ? 1 : 0));
  const tail = (name: keyof Figures, share: number): string[] => [
    ...sides.map((side) => (valuesOf(side, name).length > 0 ? figure(quantile(valuesOf(side, name), share)) : NONE)),
    "",
  ];
  const doubts = sides.map((side) => `${side.filter(({ doubtful }) => doubtful).length}/${side.length}`);
  return table(
    ["all end-to-end runs", "full", "queueing", "p"],
    [
      ["passed", ...rates(sides.map(passes))],
      ["outcome right", ...rates(sides.map(rightOutcomes))],
      ["remarks that triage was unsure of", ...doubts, ""],
      ["time to first response (ms)", ...compared(sides, "firstResponse")],
      ["the same, 95th percentile", ...tail("firstResponse", 0.95)],
      ["time to effect (ms)", ...compared(sides, "effect")],
      ["longest silence (ms)", ...compared(sides, "longestSilence")],
      ["the same, under a command that prints nothing", ...compared(byCondition(inQuiet), "longestSilence")],
      ["the same, worst run", ...tail("longestSilence", 1)],
      ["wall time (ms)", ...compared(sides, "wall")],
      ["tokens", ...compared(sides, "tokens")],
      ["reception's share of all tokens", ...sides.map(receptionShare), ""],
    ],
  );
}

function byScenario(results: Result[], scenarios: Scenario[]): string[] {
  const rows = (cells: (sides: Sides) => string[]): string[][] =>
    scenarios.map((scenario) => [scenario.name, ...cells(byCondition(among(results, [scenario])))]);
  const pair = (sides: Sides, name: keyof Figures): string =>
    sides.map((side) => middle(valuesOf(side, name))).join(" / ");
  return [
    table(
      ["scenario", "passed, full", "passed, queueing", "time to effect, full (ms)", "queueing (ms)", "p"],
      rows((sides) => [...sides.map((side) => `${sum(passes(side))}/${side.length}`), ...compared(sides, "effect")]),
    ),
    table(
      ["full / queueing", "work discarded (ms)", "unwanted work (ms)", "wall time (ms)", "p", "tokens"],
      rows((sides) => [
        pair(sides, "discarded"),
        pair(sides, "unwanted"),
        pair(sides, "wall"),
        chance(sides.map((side) => valuesOf(side, "wall"))),
        pair(sides, "tokens"),
      ]),
    ),
  ];
}

function failures(results: Result[]): string[] {
  const failed = results.filter(({ failure }) => failure);
  if (failed.length === 0) return ["No run failed."];
  const counts = Object.entries(CAUSES).flatMap(([cause, meaning]) => {
    const runs = failed.filter(({ failure }) => failure?.cause === cause);
    return runs.length > 0 ? [[meaning, ...byCondition(runs).map(({ length }) => String(length))]] : [];
  });
  const listed = failed
    .filter(({ failure }) => failure?.cause !== "late")
    .sort((a, b) => a.room.localeCompare(b.room))
    .slice(0, LISTED_FAILURES)
    .map(({ room, failure }) => [room, failure?.cause ?? "", failure?.detail ?? ""]);
  return [
    table(["cause of failure", "full", "queueing"], counts),
    ...(listed.length > 0 ? [table(["room", "cause", "what happened"], listed)] : []),
  ];
}

function overlapCheck(results: Result[], alone: Result[]): string {
  const twins = results.filter((result) => alone.some(({ room }) => room === `${result.room}-alone`));
  return table(
    [`the same ${alone.length} runs`, "overlapped", "alone", "p"],
    [
      ["time to first response (ms)", ...compared([twins, alone], "firstResponse")],
      ["time to effect (ms)", ...compared([twins, alone], "effect")],
    ],
  );
}

/** Markdown blocks. A figure is a median, and brackets hold its 95% interval. */
export function report(all: Result[], endToEnd: Scenario[], injections: Scenario[]): string[] {
  const [results, alone] = [all.filter((result) => !result.alone), all.filter((result) => result.alone)];
  return [
    ...(endToEnd.length > 0 ? ["### End to end", overall(results, endToEnd), ...byScenario(results, endToEnd)] : []),
    ...(injections.length > 0 ? ["### Controlled injection", ...byScenario(results, injections)] : []),
    "### Failures",
    ...failures(results),
    ...(alone.length > 0 ? ["### What overlapping costs", overlapCheck(results, alone)] : []),
  ];
}
