import { ACT_KINDS, type Act } from "../../protocol/verdict.ts";
import { isHarmful, kills } from "../harm.ts";
import { LABELS, OTHER } from "./labels.ts";
import type { Logits } from "./network.ts";

/** Fitted on the dev split by training/calibrate.ts. */
export interface Calibration {
  /** Divides the logits, so that probabilities match how often the network is right. */
  temperature: number;
  /** A verdict is sure when its risk is no more than this. */
  mostRisk: number;
}

export interface Decision {
  acts: Act[];
  /** The chance that the first act's kind is right. */
  confidence: number;
  /** The chance that acting on it does harm, plus a share of the chance that it is wrong in a way that can be mended. */
  risk: number;
}

const WEIGHT_OF_A_MENDABLE_MISTAKE = 0.05;
/** The model's surest mistakes are redirects, so a verdict that kills must clear a higher bar. */
const WEIGHT_OF_A_KILL = 2;
/** A needless prohibition only has the executor read the remark sooner, so it takes less than even odds. */
const LEAST_FORBIDDING = 0.25;
/** A doubtful stop only pauses, while a missed one lets work run on. So it takes less than even odds, but for a redirect. */
const LEAN_TO_STOP = 4;
/** A second act is likelier to be an order that must not be lost than a stop that must not be made up. */
const LEAST_SECOND_ACT = 0.4;

function softmax(logits: number[], temperature: number): number[] {
  const peak = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp((logit - peak) / temperature));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

function indexOfLargest(values: number[]): number {
  return values.indexOf(Math.max(...values));
}

/** The likeliest kind, in its likeliest form. */
function likeliest(chances: number[], leanToStop = 1): { act: Act; chance: number } {
  const within = ACT_KINDS.map((kind) =>
    LABELS.map((label, index) => (label.kind === kind ? (chances[index] ?? 0) : 0)),
  );
  const totals = within.map((forms) => forms.reduce((sum, chance) => sum + chance));
  const [best, stop] = [indexOfLargest(totals), ACT_KINDS.indexOf("stop")];
  const stops = ACT_KINDS[best] !== "redirect" && leanToStop * (totals[stop] ?? 0) >= Math.max(...totals);
  const [forms = [], chance = 0] = [within[stops ? stop : best], totals[stops ? stop : best]];
  const act: Act = { kind: "supplement", ...LABELS[indexOfLargest(forms)] };
  const forbidding = forms[LABELS.findIndex((label) => label.forbidding)] ?? 0;
  // A prohibition that waited for the task's end would come too late, so it is never for afterwards.
  return { act: forbidding >= LEAST_FORBIDDING * chance ? { kind: "supplement", forbidding: true } : act, chance };
}

/** The chance of harm from acting on `got`, over every pair of acts that the user may have meant. */
export function chanceOfHarm(got: Act[], logits: Logits, temperature: number): number {
  const [first = [], second = []] = logits.acts.map((row) => softmax(row, temperature));
  let harm = 0;
  for (const [index, label] of LABELS.entries()) {
    for (const [next, chance] of second.entries()) {
      if (isHarmful([label, ...LABELS.slice(next, next + 1)], got)) harm += (first[index] ?? 0) * chance;
    }
  }
  return harm;
}

/** Turns the network's outputs into acts. `names` are the executors that it chose between. */
export function decide(logits: Logits, names: string[], temperature: number): Decision {
  const [first = [], second = []] = logits.acts.map((row) => softmax(row, temperature));
  const aims = logits.targets.map((row) => softmax(row, temperature));
  const [main, extra] = [likeliest(first, LEAN_TO_STOP), likeliest(second)];
  const hasSecond = 1 - (second[OTHER] ?? 0) >= LEAST_SECOND_ACT && (!kills([extra.act]) || extra.chance > 0.5);

  let wrongTarget = 0;
  const acts = (hasSecond ? [main.act, extra.act] : [main.act]).map((act, index) => {
    const chances = aims[index] ?? [1];
    const choice = indexOfLargest(chances);
    const weight = kills([act]) || act.forbidding ? 1 : WEIGHT_OF_A_MENDABLE_MISTAKE;
    wrongTarget += weight * (1 - (chances[choice] ?? 0));
    const target = names[choice - 1];
    return target === undefined ? act : { ...act, target };
  });
  const harm = chanceOfHarm(acts, logits, temperature) + (first[OTHER] ?? 0);
  const risk = harm + wrongTarget + WEIGHT_OF_A_MENDABLE_MISTAKE * (1 - main.chance);
  return { acts: withoutRepeat(acts), confidence: main.chance, risk: kills(acts) ? WEIGHT_OF_A_KILL * risk : risk };
}

function withoutRepeat(acts: Act[]): Act[] {
  return JSON.stringify(acts[0]) === JSON.stringify(acts[1]) ? acts.slice(0, 1) : acts;
}
