import { distance } from "fastest-levenshtein";
import { UserError } from "../protocol/errors.ts";
import type { Role } from "../protocol/settings.ts";
import { type Endpoint, readProxies } from "./endpoint.ts";
import { type Env, findKey, hasKey, type StoredKeys } from "./keys.ts";
import { type ModelSpec, PROVIDERS, type Provider } from "./providers.ts";

export interface Listing {
  provider: Provider;
  spec: ModelSpec;
}

const MAX_NAME_LENGTH = 200;
const SUGGESTIONS = 3;

export function providersWithKeys(env: Env, stored: StoredKeys = {}): Provider[] {
  return PROVIDERS.filter(({ id, keyVariable }) => hasKey(env, keyVariable) || stored[id]);
}

/**
 * Finds `provider/id`, a bare id, or a provider's name alone, which stands for its default in that role.
 * Ids may hold slashes themselves, so a reading that there is a key for wins. `usable` is in order of preference.
 */
export async function findModel(name: string, role: Role, usable: readonly Provider[]): Promise<Listing> {
  const found = (await search(name, role, usable)) ?? (await search(name, role, PROVIDERS));
  if (found) return found;
  const shown = name.slice(0, MAX_NAME_LENGTH);
  const near = await nearMatches(shown, usable);
  throw new UserError(
    `Unknown model "${shown}". The nearest names are ${near.join(", ")}. ` +
      "For a model that Posy does not list, give its server's address with --base-url.",
  );
}

export function listedEndpoint(
  { provider, spec }: Listing,
  env: Env,
  stored: StoredKeys = {},
  contextWindow = spec.contextWindow,
): Endpoint {
  const name = `${provider.id}/${spec.id}`;
  const { key, keyVariable } = findKey(env, provider.keyVariable, stored, provider.id);
  if (!key) throw new UserError(`There is no key for ${name}. Set ${keyVariable}, or pick another model.`);
  return { name, spec, contextWindow, key, keyVariable, byBaseUrl: false, proxies: readProxies(env) };
}

async function search(name: string, role: Role, providers: readonly Provider[]): Promise<Listing | undefined> {
  const named = providerNamedIn(name, providers);
  const listing = named && (await lookUp(named, name.slice(named.id.length + 1) || named[role]));
  if (listing) return listing;
  for (const provider of providers) {
    const bare = await lookUp(provider, name);
    if (bare) return bare;
  }
  return undefined;
}

function providerNamedIn(name: string, providers: readonly Provider[]): Provider | undefined {
  const [prefix] = name.toLowerCase().split("/", 1);
  return providers.find(({ id }) => id === prefix);
}

async function lookUp(provider: Provider, id: string): Promise<Listing | undefined> {
  const wanted = id.toLowerCase();
  const spec = Object.values(await provider.catalog()).find((listed) => listed.id.toLowerCase() === wanted);
  return spec && { provider, spec };
}

/** Names that contain what was typed come first, then those the fewest edits away. */
async function nearMatches(name: string, usable: readonly Provider[]): Promise<string[]> {
  const typed = name.toLowerCase();
  const named = providerNamedIn(name, PROVIDERS);
  const scored: { name: string; score: number }[] = [];
  for (const provider of named ? [named] : new Set([...usable, ...PROVIDERS])) {
    for (const { id } of Object.values(await provider.catalog())) {
      const full = `${provider.id}/${id}`;
      const edits = Math.min(distance(typed, id.toLowerCase()), distance(typed, full.toLowerCase()));
      const score = full.toLowerCase().includes(typed) ? edits / MAX_NAME_LENGTH : edits;
      scored.push({ name: full, score: score + (usable.includes(provider) ? 0 : 1) });
    }
  }
  return scored
    .sort((a, b) => a.score - b.score)
    .slice(0, SUGGESTIONS)
    .map((match) => match.name);
}
