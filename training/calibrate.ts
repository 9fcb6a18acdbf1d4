// Fits weights/calibration.json to the shipped weights, on the dev split: npx tsx training/calibrate.ts
import { writeFile } from "node:fs/promises";
import type { Calibration, Decision } from "../src/triage/embedded/decide.ts";
import { EmbeddedModel } from "../src/triage/embedded/index.ts";
import { weightsFile } from "../src/triage/embedded/weights.ts";
import { isHarmful } from "../src/triage/harm.ts";
import { createTriage } from "../src/triage/index.ts";
import { readablePart } from "../src/triage/text.ts";
import { readSplits } from "./data.ts";

/** Under the 0.5% that is allowed, by about two standard errors of a count this small. */
const MOST_HARM = 0.003;
const TEMPERATURES = [0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.5];

const { dev } = await readSplits();
const model = await EmbeddedModel.load();
const rules = createTriage();
// What the rules are sure of never reaches the model, but their mistakes count against the same allowance.
const readings = dev.map(({ text, context, acts }) => {
  const ruled = rules.read(text, context);
  const certain = (): Decision => ({ acts: ruled.acts, confidence: 0.99, risk: 0 });
  return { want: acts, at: ruled.sure ? certain : model.weigh(readablePart(text), context) };
});

function logLoss(temperature: number): number {
  return readings.reduce((sum, { want, at }) => {
    const { acts, confidence } = at(temperature);
    return sum - Math.log(want[0]?.kind === acts[0]?.kind ? confidence : 1 - confidence);
  }, 0);
}

const losses = TEMPERATURES.map(logLoss);
const temperature = TEMPERATURES[losses.indexOf(Math.min(...losses))] ?? 1;

const safestFirst = readings.map(({ want, at }) => ({ want, ...at(temperature) })).sort((a, b) => a.risk - b.risk);
const harmful = safestFirst.filter(({ want, acts }) => isHarmful(want, acts));
const firstTooMany = harmful[Math.floor(MOST_HARM * dev.length)]?.risk ?? 0.5;
const calibration: Calibration = { temperature, mostRisk: Math.floor(firstTooMany * 1000) / 1000 };

await writeFile(weightsFile("calibration.json"), `${JSON.stringify(calibration, null, 2)}\n`);
const sure = safestFirst.filter(({ risk }) => risk <= calibration.mostRisk).length;
console.log(calibration, `sure of ${sure} of ${dev.length} dev cases`);
