import type { Act, TriageCase, TriageContext } from "../protocol/verdict.ts";
import { normalise } from "./text.ts";

function keyOf(text: string, { executors }: TriageContext): string {
  const steps = executors.filter(({ task }) => task !== null).map(({ running }) => running ?? "");
  return JSON.stringify([normalise(text).replace(/[ .!。]+$/, ""), steps.sort()]);
}

/** The verdicts that the user overruled, by remark and by what was running. The latest word stands. */
export class Corrections {
  readonly #acts = new Map<string, readonly Act[]>();

  add({ text, context, acts }: TriageCase): void {
    this.#acts.set(keyOf(text, context), structuredClone(acts));
  }

  find(text: string, context: TriageContext): Act[] | undefined {
    if (this.#acts.size === 0) return undefined;
    const acts = this.#acts.get(keyOf(text, context));
    const present = ({ target }: Act): boolean => !target || context.executors.some(({ name }) => name === target);
    return acts?.every(present) ? acts.map((act) => ({ ...act })) : undefined;
  }
}
