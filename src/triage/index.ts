import type { Triage } from "../protocol/ports.ts";
import type { TriageCase, TriageContext, Verdict } from "../protocol/verdict.ts";
import { Corrections } from "./corrections.ts";
import type { EmbeddedModel } from "./embedded/index.ts";
import { workCue } from "./rules/cues.ts";
import { readByRules } from "./rules/index.ts";
import { normalise, readablePart } from "./text.ts";

export interface LoadableTriage extends Triage {
  /** Brings in the embedded model. Until it settles, `read` has only the rules. */
  load(): Promise<void>;
}

/** One copy of the weights serves every room in the process. */
let loading: Promise<EmbeddedModel> | undefined;
/** It keeps one context, so one is read ahead: the latest of any room's, once it has stood this long. */
const SETTLED_MS = 150;
let anticipation: NodeJS.Timeout | undefined;

function withCue(verdict: Verdict, words: string, context: TriageContext): Verdict {
  const cue = verdict.cue ?? workCue(words, context, verdict.acts);
  return cue ? { ...verdict, cue } : verdict;
}

export function createTriage({ corrections = [] }: { corrections?: TriageCase[] } = {}): LoadableTriage {
  const corrected = new Corrections();
  for (const correction of corrections) corrected.add(correction);
  let embedded: EmbeddedModel | undefined;

  /** A weak model must not kill work or swallow an order that tier 2 has little doubt about. */
  function settled(verdict: Verdict | undefined, text: string, context: TriageContext): Verdict | undefined {
    const readable = readablePart(text);
    if (!verdict || embedded?.objectsTo(verdict.acts, readable, context)) return undefined;
    return withCue(verdict, normalise(readable), context);
  }

  return {
    async load(): Promise<void> {
      loading ??= import("./embedded/index.ts").then(({ EmbeddedModel }) => EmbeddedModel.load());
      embedded = await loading;
    },

    read(text, context): Verdict {
      const acts = corrected.find(text, context);
      if (acts) return { acts, sure: true, by: "user" };
      const readable = readablePart(text);
      const words = normalise(readable);
      const ruled = readByRules(words, context);
      if (ruled.sure || !embedded) return withCue(ruled, words, context);
      return withCue({ ...embedded.read(readable, context), cue: ruled.cue }, words, context);
    },

    anticipate(contextNow): void {
      clearTimeout(anticipation);
      anticipation = setTimeout(() => embedded?.anticipate(contextNow()), SETTLED_MS).unref();
    },

    consult: async (text, context, ask) =>
      settled(await (await import("./consult.ts")).consult(text, context, ask), text, context),

    askQuestions: async (text, context, ask) =>
      settled(await (await import("./questions.ts")).askQuestions(text, context, ask), text, context),

    learn: (correction) => corrected.add(correction),
  };
}
