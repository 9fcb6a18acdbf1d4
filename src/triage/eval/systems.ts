import type { Ask, Triage } from "../../protocol/ports.ts";
import type { TriageCase } from "../../protocol/verdict.ts";
import { EmbeddedModel } from "../embedded/index.ts";
import { createTriage } from "../index.ts";
import { readablePart } from "../text.ts";
import type { Outcome } from "./figures.ts";

/** Tier 1, tier 2, the two together, a language model on every remark, and all three tiers as a room runs them. */
export const SYSTEMS = ["rules", "embedded", "offline", "model", "cascade"] as const;
export type System = (typeof SYSTEMS)[number];

export interface Trial {
  systems: readonly System[];
  /** Needed by `model` and `cascade`. */
  ask?: Ask;
  /** It is a decision model. */
  decides?: boolean;
  /** A room acts on the lean when the model takes longer than this. */
  deadlineMs: number;
  onProgress?(done: number): void;
}

async function timed({ acts }: TriageCase, read: () => Outcome["got"] | Promise<Outcome["got"]>): Promise<Outcome> {
  const began = performance.now();
  const got = await read();
  return { want: acts, got, ms: performance.now() - began };
}

async function loaded(): Promise<Triage> {
  const triage = createTriage();
  await triage.load();
  return triage;
}

/** Each system's outcome for each case. The user's corrections take no part, and a model is asked once a case at most. */
export async function tryOn(cases: TriageCase[], trial: Trial): Promise<Map<System, Outcome[]>> {
  const { systems, ask, decides, deadlineMs } = trial;
  const tier3 = decides ? "askQuestions" : "consult";
  const [rules, offline, embedded] = [createTriage(), await loaded(), await EmbeddedModel.load()];
  const results = new Map<System, Outcome[]>(systems.map((system) => [system, []]));

  for (const [index, one] of cases.entries()) {
    const { text, context } = one;
    let answer: ReturnType<Ask> | undefined;
    const consult = (triage: Triage): Promise<Outcome> =>
      timed(one, () => ask && triage[tier3](text, context, (request) => (answer ??= ask(request))));
    let asked: Promise<Outcome> | undefined;
    const readers: Record<System, () => Promise<Outcome>> = {
      rules: () => timed(one, () => rules.read(text, context)),
      embedded: () => timed(one, () => embedded.read(readablePart(text), context)),
      offline: () => timed(one, () => offline.read(text, context)),
      model: () => (asked ??= consult(rules)),
      cascade: async () => {
        const lean = await readers.offline();
        if (lean.got?.sure) return lean;
        const [{ ms }, { got }] = [await readers.model(), await consult(offline)];
        return { ...lean, got: (ms <= deadlineMs && got) || lean.got, ms: lean.ms + Math.min(ms, deadlineMs) };
      },
    };
    for (const [system, outcomes] of results) outcomes.push(await readers[system]());
    trial.onProgress?.(index + 1);
  }
  return results;
}
