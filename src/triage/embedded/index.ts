import { readFile } from "node:fs/promises";
import { setImmediate as breathe } from "node:timers/promises";
import type { Act, TriageContext, Verdict } from "../../protocol/verdict.ts";
import { staysAtReception } from "../harm.ts";
import { beforeTurningToAnother } from "../names.ts";
import { type Calibration, chanceOfHarm, type Decision, decide } from "./decide.ts";
import { encode } from "./input.ts";
import { Network } from "./network.ts";
import { Tokenizer } from "./tokenizer.ts";
import { loadWeights, weightsFile } from "./weights.ts";

const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}\p{Script=Han}\p{Script=Common}]/gu;
/** A unit or a symbol, as in "5 μs", does not make a remark foreign. */
const MOST_FOREIGN_LETTERS = 1;
const WARM_UP_RUNS = 3;
const ALMOST_CERTAIN = 0.9;

/** The network has learned to notice other Latin-script languages, but it has no tokens for other scripts. */
function isInOtherScript(text: string): boolean {
  return (text.match(OTHER_SCRIPT)?.length ?? 0) > MOST_FOREIGN_LETTERS;
}

/** In "pause the training. Ada, add a test", the name draws both acts to Ada, so the opening is also read alone. */
function withFirstTarget(whole: Decision, opening: Decision): Decision {
  const target = opening.acts[0]?.target;
  const acts = whole.acts.map((act, index) => (index === 0 && target ? { ...act, target } : act));
  return { ...whole, acts, risk: target ? Math.max(whole.risk, opening.risk) : 1 };
}

/** Tier 2: the trained network, with all that it needs to read a remark. */
export class EmbeddedModel {
  readonly #tokenizer: Tokenizer;
  readonly #network: Network;
  readonly #calibration: Calibration;

  private constructor(tokenizer: Tokenizer, network: Network, calibration: Calibration) {
    this.#tokenizer = tokenizer;
    this.#network = network;
    this.#calibration = calibration;
  }

  static async load(): Promise<EmbeddedModel> {
    const [tokenizer, weights, calibration] = await Promise.all([
      readFile(weightsFile("vocabulary.tsv"), "utf8").then(Tokenizer.parse),
      loadWeights(weightsFile("triage.safetensors")),
      readFile(weightsFile("calibration.json"), "utf8").then(JSON.parse),
    ]);
    const model = new EmbeddedModel(tokenizer, new Network(weights), calibration);
    // The engine optimises a kernel only after it has run, and the first remark should not pay for that.
    for (let run = 0; run < WARM_UP_RUNS; run++) {
      await breathe();
      model.read("好", { executors: [] });
    }
    return model;
  }

  /** Does the part of a reading that needs no remark. */
  anticipate(context: TriageContext): void {
    this.#network.readContext(encode(this.#tokenizer, "", context).context);
  }

  /** Runs the network on a readable part of a remark. The result gives its decision at any temperature. */
  weigh(text: string, context: TriageContext): (temperature: number) => Decision {
    const input = encode(this.#tokenizer, text, context);
    const names = input.candidates.map(({ name }) => name);
    const logits = this.#network.run(input);
    const foreign = isInOtherScript(text);
    return (temperature) => {
      const whole = decide(logits, names, temperature);
      const opening = names.length > 0 && whole.acts.length > 1 ? beforeTurningToAnother(text, context) : undefined;
      const decision = opening ? withFirstTarget(whole, this.weigh(opening, context)(temperature)) : whole;
      const mayHideAnOrder = input.clipped && staysAtReception(decision.acts);
      return foreign || mayHideAnOrder ? { ...decision, risk: 1 } : decision;
    };
  }

  /** Whether acting on these acts would almost certainly do harm, for a remark that it can read whole. */
  objectsTo(acts: Act[], text: string, context: TriageContext): boolean {
    const input = encode(this.#tokenizer, text, context);
    if (input.clipped || isInOtherScript(text)) return false;
    return chanceOfHarm(acts, this.#network.run(input), this.#calibration.temperature) >= ALMOST_CERTAIN;
  }

  read(text: string, context: TriageContext): Verdict {
    const { acts, confidence, risk } = this.weigh(text, context)(this.#calibration.temperature);
    const sure = risk <= this.#calibration.mostRisk;
    return { acts, sure, by: "embedded", confidence: Math.round(confidence * 1000) / 1000 };
  }
}
