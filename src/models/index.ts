import { UserError } from "../protocol/errors.ts";
import type { Model } from "../protocol/model.ts";
import type { Role } from "../protocol/settings.ts";
import { findModel, listedEndpoint, providersWithKeys } from "./catalog.ts";
import { type Endpoint, serverEndpoint } from "./endpoint.ts";
import type { Env, StoredKeys } from "./keys.ts";
import { type ModelOptions, RemoteModel } from "./remote-model.ts";

export { APIS } from "./endpoint.ts";
export { type Env, KEY_VARIABLES, type StoredKeys, splitKeys } from "./keys.ts";
export type { ModelOptions } from "./remote-model.ts";

export interface ModelChoice {
  model?: string | undefined;
  receptionModel?: string | undefined;
  decisionModel?: string | undefined;
  baseUrl?: string | undefined;
  api?: string | undefined;
  /** In tokens. With a base URL it holds for both models, and otherwise for the executor's. */
  contextWindow?: number | undefined;
  storedKeys?: StoredKeys | undefined;
}

export interface Models {
  executor: Model;
  reception: Model;
  decision?: Model;
}

/**
 * The models that the user's options and keys select, or undefined when they select none.
 * It contacts nobody, and the code that a request needs is loaded afterwards, in the background.
 */
export async function chooseModels(
  choice: ModelChoice,
  env: Env,
  options: ModelOptions = {},
): Promise<Models | undefined> {
  const { contextWindow, baseUrl } = choice;
  if (contextWindow !== undefined && !(Number.isSafeInteger(contextWindow) && contextWindow > 0)) {
    throw new UserError("The context window must be a whole number of tokens, such as 32768.");
  }
  const endpoints = baseUrl === undefined ? await fromCatalog(choice, env) : fromServer(baseUrl, choice, env);
  if (!endpoints) return undefined;
  return {
    executor: new RemoteModel(endpoints.executor, options),
    reception: new RemoteModel(endpoints.reception, options),
    decision: await chooseDecisionModel(choice, env),
  };
}

/** Undefined unless the user names one. */
export async function chooseDecisionModel(choice: ModelChoice, env: Env): Promise<Model | undefined> {
  const name = choice.decisionModel?.trim();
  if (!name) return undefined;
  const [{ decisionEndpoint }, { decisionModel }] = await Promise.all([
    import("./decision-catalog.ts"),
    import("./decision-model.ts"),
  ]);
  return decisionModel(await decisionEndpoint(name, choice.baseUrl, env, choice.storedKeys));
}

/** The model that the user asks for by name while a room is open: on the same server, if there is one. */
export async function modelNamed(role: Role, name: string, choice: ModelChoice, env: Env): Promise<Model> {
  const contextWindow = choice.baseUrl === undefined ? undefined : choice.contextWindow;
  const models = await chooseModels(
    { ...choice, model: name, receptionModel: name, decisionModel: undefined, contextWindow },
    env,
  );
  if (!models) throw new UserError("Name a model.");
  return models[role];
}

type Endpoints = Record<Role, Endpoint>;

function fromServer(baseUrl: string, choice: ModelChoice, env: Env): Endpoints {
  const model = choice.model?.trim();
  if (!model) throw new UserError("A base URL needs a model. Add --model with the name that the server knows it by.");
  const server = { ...choice, baseUrl };
  return {
    executor: serverEndpoint(model, server, env, choice.storedKeys),
    reception: serverEndpoint(choice.receptionModel?.trim() || model, server, env, choice.storedKeys),
  };
}

async function fromCatalog(choice: ModelChoice, env: Env): Promise<Endpoints | undefined> {
  if (choice.api !== undefined) {
    throw new UserError("--api says what a server of your own speaks. Add its --base-url, or leave --api out.");
  }
  const usable = providersWithKeys(env, choice.storedKeys);
  const receptionName = choice.receptionModel?.trim();
  const executorName = choice.model?.trim() || usable[0]?.id;
  if (!executorName) {
    if (receptionName) throw new UserError("Reception has a model but the executor has none. Add --model.");
    return undefined;
  }
  const listing = await findModel(executorName, "executor", usable);
  const executor = listedEndpoint(listing, env, choice.storedKeys, choice.contextWindow);
  const preferred = [...new Set([listing.provider, ...usable])];
  const reception = listedEndpoint(
    await findModel(receptionName || listing.provider.id, "reception", preferred),
    env,
    choice.storedKeys,
  );
  return { executor, reception };
}
