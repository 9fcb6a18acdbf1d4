import { type ChoiceQuestion, type Choices, type ModelRequest, textOf } from "../protocol/model.ts";
import type { Ask } from "../protocol/ports.ts";
import type { ActKind, StopScope, TriageContext, Verdict } from "../protocol/verdict.ts";
import { describe, KINDS, MOST_EXECUTORS, SCOPES, VOID, verdictOf } from "./consult.ts";

/** A choice at less than this is a guess. A guess at the first act or its target is no verdict. */
const LEAST_CHANCE = 0.6;

const yesOrNo = (instructions: string, yes: string, no: string): ChoiceQuestion => ({
  instructions,
  options: { yes, no },
});

const QUESTIONS = {
  void: yesOrNo(
    VOID,
    `As with "we're on poetry" during pip install, or "这是线上环境啊" during a deploy to production`,
    `As with "we're on poetry" while a README is read, or "also add tests" during a build`,
  ),
  first: { instructions: "What does the remark ask of the coding agent first?", options: KINDS },
  second: {
    instructions: "If the remark has a second, different purpose, which is it?",
    options: { none: "It has one purpose", ...KINDS },
  },
  scope: { instructions: "If the remark stops work, how far does it reach?", options: SCOPES },
  afterwards: yesOrNo("Is something to wait until the task is done?", `As in "when that's done, …"`, "Nothing waits"),
  forbidding: yesOrNo("Does the remark rule out an action?", `As in "but don't push"`, "It rules out nothing"),
} satisfies Record<string, ChoiceQuestion>;

/** Executors go by their place in the list, since a name may be anything. */
function targetQuestion({ executors }: TriageContext): ChoiceQuestion {
  const places = executors.slice(0, MOST_EXECUTORS).map((_, index) => [index + 1, `Executor ${index + 1} of the list`]);
  return {
    instructions: "Which executor does the remark's first purpose pick out, by name or by what it is doing?",
    options: { none: "It picks out none, or all", ...Object.fromEntries(places) },
  };
}

export function decisionRequest(text: string, context: TriageContext): ModelRequest {
  const questions = context.executors.length > 1 ? { ...QUESTIONS, target: targetQuestion(context) } : QUESTIONS;
  return { system: "", tools: [], messages: [{ role: "user", text: describe(text, context) }], questions };
}

/** Tier 3, for a decision model. */
export async function askQuestions(text: string, context: TriageContext, ask: Ask): Promise<Verdict | undefined> {
  const request = decisionRequest(text, context);
  const { questions = {} } = request;
  const outcome = await ask(request);
  if (!outcome.ok) return undefined;

  const choices: Choices = JSON.parse(textOf(outcome.message));
  const chosen = (id: string): string | undefined => {
    const { choice = "", chance = 0 } = choices[id] ?? {};
    return chance >= LEAST_CHANCE && Object.hasOwn(questions[id]?.options ?? {}, choice) ? choice : undefined;
  };
  const [first, second = "none", place] = [chosen("first"), chosen("second"), chosen("target")];
  if (!first || (questions.target && !place)) return undefined;

  const details = {
    // A pause can be taken back.
    scope: (chosen("scope") ?? "pause") as StopScope,
    afterwards: chosen("afterwards") === "yes",
    forbidding: choices.forbidding?.choice === "yes",
    target: context.executors[Number(place) - 1]?.name,
  };
  const kinds = (second === "none" || second === first ? [first] : [first, second]) as ActKind[];
  // Beside a redirect, a supplement is a purpose of its own.
  const isVoid = chosen("void") === "yes" && !kinds.includes("redirect");
  return verdictOf({ void: isVoid, acts: kinds.map((kind) => ({ kind, ...details })) }, context);
}
