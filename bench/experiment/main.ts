// The full mechanism against queueing alone, through the built `posy rpc`: npm run bench -- --help
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { wholeNumber } from "../../src/app/cli/values.ts";
import { Dice } from "../../training/dice.ts";
import { machine } from "../support/markdown.ts";
import { INJECTIONS } from "./injections.ts";
import { report } from "./report.ts";
import { generateRepository } from "./repository.ts";
import { END_TO_END } from "./scenarios.ts";
import { REPLY_MS } from "./scripted-model.ts";
import { CONDITIONS, type Scenario } from "./stage.ts";
import { type Laboratory, type Plan, SUITE_MS } from "./trial.ts";
import { playInWaves } from "./waves.ts";

const ALL = [...END_TO_END, ...INJECTIONS];
const NAMES = ALL.map(({ name }) => name);
const MODEL_OPTIONS = ["--model", "--reception-model", "--base-url", "--api", "--context-window"];
/** The scenario that is played again alone, to show what overlapping does to the shortest times. */
const CONTROL = "redirect";

interface Options {
  scenarios?: string[];
  runs: number;
  overlap?: number;
  patience?: number;
  out: string;
  model?: string;
}

const program = new Command("npm run bench --")
  .option("--scenarios <names>", `some of: ${NAMES.join(", ")}`, (names) => names.split(","))
  .option("--runs <count>", "runs of each scenario in each condition", wholeNumber, 8)
  .option("--overlap <rooms>", "rooms open at once (default: one run of everything; 1 with a real model)", wholeNumber)
  .option("--patience <seconds>", "the longest wait for anything (default: 20; 900 with a real model)", wholeNumber)
  .option("--out <dir>", "where each experiment gets a folder for its rooms and timelines", ".cache/bench");
for (const option of MODEL_OPTIONS) program.option(`${option} <value>`, "a real model, as for posy");
const options = program.parse().opts<Options>();

const unknown = options.scenarios?.find((name) => !NAMES.includes(name));
if (unknown !== undefined) program.error(`"${unknown}" is not one of ${NAMES.join(", ")}.`);
const modelFlags = program.options.flatMap((option) => {
  const value = program.getOptionValue(option.attributeName());
  return option.long && MODEL_OPTIONS.includes(option.long) && value !== undefined ? [option.long, value] : [];
});
const real = modelFlags.length > 0;
if (real && !options.model) program.error("Name the real model with --model.");

const chosen = (scenarios: Scenario[]): Scenario[] =>
  scenarios.filter(({ name }) => options.scenarios?.includes(name) ?? true);
const dice = new Dice(1);
const plans = Array.from({ length: options.runs }, (_, run) =>
  dice.shuffled(chosen(ALL).flatMap((scenario) => CONDITIONS.map((condition): Plan => ({ scenario, condition, run })))),
).flat();
const overlap = Math.min(plans.length, options.overlap ?? (real ? 1 : ALL.length * CONDITIONS.length));
const controls = plans
  .filter(({ scenario, condition }) => overlap > 1 && scenario.name === CONTROL && condition === "full")
  .map((plan) => ({ ...plan, alone: true }));

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "posy-experiment-")));
const lab: Laboratory = {
  scratch,
  repository: join(scratch, "repository"),
  out: resolve(options.out, new Date().toISOString().slice(0, 19).replaceAll(":", "-")),
  realModel: real ? modelFlags : undefined,
  patienceMs: 1000 * (options.patience ?? (real ? 900 : 20)),
};

try {
  mkdirSync(lab.out, { recursive: true });
  generateRepository(lab.repository);
  const { results, busy } = await playInWaves(plans, overlap, lab);
  if (controls.length > 0) results.push(...(await playInWaves(controls, 1, lab)).results);

  const text = [
    `## Against queueing: ${real ? `real model, ${options.model}` : "scripted model"}`,
    `${real ? "Tokens are the server's own counts." : `The model is scripted, and takes ${REPLY_MS} ms a reply.`} ` +
      `${plans.length} runs, ${options.runs} of each scenario in each condition, with a slow command of ${SUITE_MS / 1000} s. ` +
      `${machine()}; ${overlap} at a time, with the processors ${Math.round(busy * 100)}% busy. ` +
      "Figures are medians, with 95% intervals in brackets.",
    ...report(results, chosen(END_TO_END), chosen(INJECTIONS)),
  ].join("\n\n");
  writeFileSync(join(lab.out, "results.json"), `${JSON.stringify(results, null, 1)}\n`);
  writeFileSync(join(lab.out, "report.md"), `${text}\n`);
  console.log(text);
  console.error(`\nTo see a run: POSY_HOME=${lab.out} posy timeline ${results[0]?.room} --out run.html`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
