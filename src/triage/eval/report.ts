import { ACT_KINDS } from "../../protocol/verdict.ts";
import { HARMS } from "../harm.ts";
import { type Figures, figuresOf, type McNemar, mcNemar, type Outcome } from "./figures.ts";

export interface Report {
  cases: number;
  model?: string;
  systems: Record<string, Figures>;
  comparisons: (McNemar & { first: string; second: string })[];
}

export function reportOf(results: ReadonlyMap<string, Outcome[]>, model?: string): Report {
  const all = [...results];
  return {
    cases: all[0]?.[1].length ?? 0,
    model,
    systems: Object.fromEntries(all.map(([name, outcomes]) => [name, figuresOf(outcomes)])),
    comparisons: all.flatMap(([first, a], index) =>
      all.slice(index + 1).map(([second, b]) => ({ first, second, ...mcNemar(a, b) })),
    ),
  };
}

/** The first column is aligned left, and the figures right. */
function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map(String));
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : "padStart"](widthOf(column));
  return cells.map((row) => row.map(pad).join("  ")).join("\n");
}

function share(value: number | null): string {
  return value?.toFixed(3) ?? "-";
}

type Row = [title: string, cell: (figures: Figures) => string | number];

const ROWS: Row[] = [
  ["accuracy", ({ accuracy }) => share(accuracy)],
  ...ACT_KINDS.map((kind): Row => [`  ${kind} recall`, ({ recall }) => share(recall[kind])]),
  ["scope", ({ scope }) => share(scope)],
  ["target", ({ target }) => share(target)],
  ["afterwards", ({ afterwards }) => share(afterwards)],
  ["forbidding", ({ forbidding }) => share(forbidding)],
  ["two acts", ({ twoActs }) => share(twoActs)],
  ["sure", ({ sure }) => share(sure)],
  ["right when sure", ({ rightWhenSure }) => share(rightWhenSure)],
  ["harm", ({ harm }) => harm?.toFixed(4) ?? "-"],
  ...Object.keys(HARMS).map((name): Row => [`  ${name}`, ({ harms }) => harms[name] ?? 0]),
  ["median ms", ({ medianMs }) => medianMs.toFixed(2)],
  ["p99 ms", ({ p99Ms }) => p99Ms.toFixed(2)],
];

function confusionTable(name: string, { confusion }: Figures): string {
  const unanswered = ACT_KINDS.some((kind) => confusion[kind].none > 0);
  const columns = unanswered ? ([...ACT_KINDS, "none"] as const) : ACT_KINDS;
  const rows = ACT_KINDS.map((wanted) => [wanted, ...columns.map((read) => confusion[wanted][read])]);
  return `${name}: what was meant (rows) and what was read (columns)\n${table([["", ...columns], ...rows])}`;
}

export function formatReport({ cases, model, systems, comparisons }: Report): string {
  const all = Object.entries(systems);
  const pairs = comparisons.map(({ first, second, onlyFirst, onlySecond, p }) => [
    `${first} against ${second}`,
    onlyFirst,
    onlySecond,
    p < 0.0001 ? "<0.0001" : p.toFixed(4),
  ]);
  const sections = [
    `Cases: ${cases}${model ? `. Model: ${model}` : ""}`,
    table([
      ["", ...Object.keys(systems)],
      ...ROWS.map(([title, cell]) => [title, ...all.map(([, figures]) => cell(figures))]),
    ]),
    ...all.map(([name, figures]) => confusionTable(name, figures)),
    ...(pairs.length > 0 ? [table([["McNemar's test", "only first right", "only second right", "p"], ...pairs])] : []),
  ];
  return `${sections.join("\n\n")}\n`;
}
