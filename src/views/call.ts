import type { CallItem } from "./transcript.ts";

const LOOKS = /^(Read|Grep|Find|Output of|Wait for|Ask the user)\b/;

/** Its result is for the model. The title tells the user enough. */
export function isLook({ state, title }: CallItem): boolean {
  return state === "done" && LOOKS.test(title);
}

/** What the call printed, without the words that are there for the model. */
export function outputOf({ state, text }: CallItem): string {
  if (state === "not-started" || state === "approval") return "";
  // The first line of an interrupted call's result explains it to the model.
  const output = (state === "interrupted" ? text.replace(/^.*\n?/, "") : text).trimEnd();
  return output === "(no output)" ? "" : output;
}
