import { providersWithKeys } from "../models/catalog.ts";
import { serverEndpoint } from "../models/endpoint.ts";
import { chooseModels, type Env, splitKeys } from "../models/index.ts";
import { KEYS_FILE } from "../models/keys.ts";
import { listServed, type ServedModels } from "../models/served.ts";
import type { FileSettings } from "../project/schema.ts";
import { saveInTable, saveSettings } from "../project/store.ts";
import { UserError } from "../protocol/errors.ts";
import type { Model, ModelRequest } from "../protocol/model.ts";
import type { Configuration } from "./configuration.ts";

export { KEY_SOURCES, type KeySource, type Pasted, recognise } from "../models/key-shapes.ts";
export { KeyWanted, type ServedModels } from "../models/served.ts";

interface Server extends Pick<FileSettings, "api"> {
  baseUrl: string;
  key?: string;
}

/** A way to a model: a provider's key, or a server and one of its models. */
export type Setup = { provider: string; key: string } | (Server & { model: string; contextWindow?: number });

/** Throws KeyWanted if the server wants a key or rejects this one. The list is empty if the server offers none. */
export function listServerModels(server: Server, env: Env, signal?: AbortSignal): Promise<ServedModels> {
  return listServed(serverEndpoint("", server, { ...env, POSY_API_KEY: server.key ?? env.POSY_API_KEY }), signal);
}

/** Puts one tiny request to the model. Returns its name, or throws a UserError that says what is wrong. */
export async function checkSetup(setup: Setup, env: Env, signal = new AbortController().signal): Promise<string> {
  const storedKeys = setup.key ? { [ownerOf(setup)]: setup.key } : {};
  // It is this key that is checked, whatever the environment holds.
  const models = await chooseModels({ ...settingsOf(setup), storedKeys }, setup.key ? splitKeys(env).rest : env);
  if (!models) throw new UserError("Name a model.");
  const problem = await tryModel(models.executor, signal);
  // The key is not in that file yet, and Posy need not be started again.
  if (problem) throw new UserError(problem.replace(` in ${KEYS_FILE}`, "").replace(/ Set .* start Posy again\.$/, ""));
  return models.executor.name;
}

/** Stores the key, and makes this the model that new rooms use. */
export async function saveSetup(home: string, setup: Setup): Promise<void> {
  if (setup.key) await saveInTable(home, KEYS_FILE, ownerOf(setup), setup.key);
  const cleared = {
    baseUrl: undefined,
    api: undefined,
    receptionModel: undefined,
    decisionModel: undefined,
    contextWindow: undefined,
  };
  await saveSettings(home, { ...cleared, ...settingsOf(setup) });
}

const SAY_OK: ModelRequest = {
  system: "Answer in one word.",
  tools: [],
  messages: [{ role: "user", text: "Say OK." }],
  quick: true,
};

/** Undefined when the model answers, and otherwise why not. */
export async function tryModel(
  model: Model,
  signal: AbortSignal,
  request: ModelRequest = SAY_OK,
): Promise<string | undefined> {
  const outcome = await model.complete(request, { signal });
  return outcome.ok ? undefined : outcome.failure.message;
}

/** The names that `/model` would take now: the server's, or else those of the providers that there is a key for. */
export async function usableModels(
  { settings, storedKeys, env }: Configuration,
  signal?: AbortSignal,
): Promise<{ name: string; description?: string }[]> {
  const window = (tokens: number): string => `${Math.round(tokens / 1000)}k`;
  if (settings.baseUrl !== undefined) {
    const server = serverEndpoint("", { baseUrl: settings.baseUrl, api: settings.api }, env, storedKeys);
    const { models } = await listServed(server, signal);
    return models.map(({ name, contextWindow: size }) => ({ name, description: size ? window(size) : undefined }));
  }
  const lists = providersWithKeys(env, storedKeys).map(async (provider) => {
    const isDefault = ({ id }: { id: string }): number => Number([provider.executor, provider.reception].includes(id));
    return Object.values(await provider.catalog())
      .sort((a, b) => isDefault(b) - isDefault(a))
      .map(({ id, contextWindow, cost }) => ({
        name: `${provider.id}/${id}`,
        description: `${window(contextWindow)} · $${cost.input} / $${cost.output}`,
      }));
  });
  return (await Promise.all(lists)).flat();
}

function ownerOf(setup: Setup): string {
  return "provider" in setup ? setup.provider : serverEndpoint(setup.model, setup, {}).spec.baseUrl;
}

function settingsOf(setup: Setup): FileSettings {
  // A provider's name stands for its default model, which moves on with Posy.
  if ("provider" in setup) return { model: setup.provider };
  const { baseUrl, api, model, contextWindow } = setup;
  return { baseUrl, api, model, contextWindow };
}
