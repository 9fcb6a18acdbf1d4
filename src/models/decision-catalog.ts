import type { ClassifierApi, ClassifierModel } from "@earendil-works/pi-ai";
import { UserError } from "../protocol/errors.ts";
import { type Endpoint, readProxies, serverEndpoint } from "./endpoint.ts";
import { type Env, findKey, type StoredKeys, TYPESAFE_KEY_VARIABLE } from "./keys.ts";
import { PROVIDERS } from "./providers.ts";

export type DecisionSpec = ClassifierModel<ClassifierApi>;

const CATALOGS: Record<string, () => Promise<Record<string, DecisionSpec>>> = {
  typesafe: async () => (await import("@earendil-works/pi-ai/providers/typesafe.models")).TYPESAFE_CLASSIFIER_MODELS,
  openai: async () => (await import("@earendil-works/pi-ai/providers/openai.models")).OPENAI_CLASSIFIER_MODELS,
  openrouter: async () =>
    (await import("@earendil-works/pi-ai/providers/openrouter.models")).OPENROUTER_CLASSIFIER_MODELS,
  baseten: async () => (await import("@earendil-works/pi-ai/providers/baseten.models")).BASETEN_CLASSIFIER_MODELS,
  "vercel-ai-gateway": async () =>
    (await import("@earendil-works/pi-ai/providers/vercel-ai-gateway.models")).VERCEL_AI_GATEWAY_CLASSIFIER_MODELS,
};

/** With a base URL, any name that the server knows. Otherwise `provider/id`. */
export async function decisionEndpoint(
  name: string,
  baseUrl: string | undefined,
  env: Env,
  stored: StoredKeys = {},
): Promise<Endpoint<DecisionSpec>> {
  if (baseUrl !== undefined) {
    const server = serverEndpoint(name, { baseUrl }, env, stored);
    return { ...server, spec: { ...server.spec, type: "classifier", api: "typesafe-system-one", compat: undefined } };
  }

  const [provider = "", ...id] = name.toLowerCase().split("/");
  const catalog = Object.hasOwn(CATALOGS, provider) ? await CATALOGS[provider]?.() : undefined;
  if (!catalog) {
    throw new UserError(`Name the decision model as provider/id, with one of ${Object.keys(CATALOGS).join(", ")}.`);
  }
  const listed = Object.values(catalog);
  const spec = listed.find((one) => one.id.toLowerCase() === id.join("/"));
  if (!spec) throw new UserError(`The decision models of ${provider} are ${listed.map((one) => one.id).join(", ")}.`);

  const variable = PROVIDERS.find((one) => one.id === provider)?.keyVariable ?? TYPESAFE_KEY_VARIABLE;
  const { key, keyVariable } = findKey(env, variable, stored, provider);
  if (!key) throw new UserError(`There is no key for the decision model ${name}. Set ${keyVariable}.`);
  const { contextWindow } = spec;
  return { name, spec, contextWindow, key, keyVariable, byBaseUrl: false, proxies: readProxies(env) };
}
