import type { ClassifierQuestion } from "@earendil-works/pi-ai";
import { classify as askOpenAi } from "@earendil-works/pi-ai/api/openai-decisions";
import { classify as askSystemOne } from "@earendil-works/pi-ai/api/typesafe-system-one";
import type { Choices, Model, ModelOutcome } from "../protocol/model.ts";
import type { DecisionSpec } from "./decision-catalog.ts";
import type { Endpoint } from "./endpoint.ts";
import { Exchange, WITHHELD_KEY } from "./exchange.ts";
import { diagnoseDecision } from "./failures.ts";
import { fromUsage } from "./messages.ts";

/** The Model port for a decision model, which writes no prose: it answers a request's `questions`. */
export function decisionModel(endpoint: Endpoint<DecisionSpec>): Model {
  const { name, contextWindow, spec } = endpoint;
  const classify = spec.api === "openai-decisions" ? askOpenAi : askSystemOne;
  return {
    name,
    contextWindow,
    async complete({ messages: [message], questions = {} }, { signal }): Promise<ModelOutcome> {
      const asked = Object.entries(questions).map(([id, { instructions, options }]): [string, ClassifierQuestion] => [
        id,
        { type: "choice", instructions, criteria: options },
      ]);
      const state = JSON.parse(message?.role === "user" ? message.text : "{}");
      const exchange = new Exchange(endpoint);
      const { stopReason, errorMessage, answers, usage } = await classify(
        spec,
        { state, questions: Object.fromEntries(asked) },
        { signal, fetch: exchange.fetch, apiKey: WITHHELD_KEY, maxRetries: 0 },
      );
      if (stopReason !== "stop") return { ok: false, failure: diagnoseDecision(endpoint, exchange, errorMessage) };

      const choices: Choices = {};
      for (const [id, answer] of Object.entries(answers)) {
        if (answer.type === "choice")
          choices[id] = { choice: answer.choice, chance: answer.probabilities[answer.choice] ?? answer.confidence };
      }
      const parts = [{ type: "text" as const, text: JSON.stringify(choices) }];
      return { ok: true, message: { role: "assistant", parts }, usage: fromUsage(usage) };
    },
  };
}
