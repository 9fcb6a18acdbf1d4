import type { Triage } from "../protocol/ports.ts";
import type { TriageCase, TriageContext, Verdict } from "../protocol/verdict.ts";
import { Corrections } from "./corrections.ts";
import { workCue } from "./rules/cues.ts";
import { readByRules } from "./rules/index.ts";
import { clip, normalise } from "./text.ts";

/** Triage reads this much of a remark, so a long paste costs no more than a short one. */
const READ_LENGTH = 2000;

export interface LoadableTriage extends Triage {
  /** Brings in the embedded model. Until it settles, `read` has only the rules. */
  load(): Promise<void>;
}

function withCue(verdict: Verdict, words: string, context: TriageContext): Verdict {
  const cue = verdict.cue ?? workCue(words, context, verdict.acts);
  return cue ? { ...verdict, cue } : verdict;
}

export function createTriage({ corrections = [] }: { corrections?: TriageCase[] } = {}): LoadableTriage {
  const corrected = new Corrections();
  for (const correction of corrections) corrected.add(correction);

  return {
    async load(): Promise<void> {},

    read(text, context): Verdict {
      const acts = corrected.find(text, context);
      if (acts) return { acts, sure: true, by: "user" };
      const words = normalise(clip(text, READ_LENGTH));
      return withCue(readByRules(words, context), words, context);
    },

    async consult(text, context, ask): Promise<Verdict | undefined> {
      const { consult } = await import("./consult.ts");
      const verdict = await consult(text, context, ask);
      return verdict && withCue(verdict, normalise(clip(text, READ_LENGTH)), context);
    },

    learn: (correction) => corrected.add(correction),
  };
}
