import { UserError } from "../protocol/errors.ts";
import { PROVIDERS } from "./providers.ts";

export type Env = Record<string, string | undefined>;

/** Pasted keys, each under the id of the provider, or the base URL, that it was given for. */
export type StoredKeys = Record<string, string>;

export const KEYS_FILE = "keys.json";

/** Holds the only key of the environment's that is ever sent to a base URL. */
export const BASE_URL_KEY_VARIABLE = "POSY_API_KEY";

/** TypeSafe has only decision models, so its key selects no provider. */
export const TYPESAFE_KEY_VARIABLE = "TYPESAFE_API_KEY";

/** The variables that each select a provider, in order of preference. */
export const KEY_VARIABLES: readonly string[] = [...new Set(PROVIDERS.map(({ keyVariable }) => keyVariable))];

/** Posy's own, which an outside agent does not get either: with the link, it could approve its own calls. */
export const OWN_SECRET_VARIABLES: readonly string[] = [BASE_URL_KEY_VARIABLE, "POSY_LINK", "POSY_NOTICE_TOKEN"];

const SECRET_VARIABLES = new Set([
  ...KEY_VARIABLES,
  ...OWN_SECRET_VARIABLES,
  TYPESAFE_KEY_VARIABLE,
  // Posy never uses these, but they open the same accounts.
  "ANTHROPIC_AUTH_TOKEN",
  "ANTHROPIC_OAUTH_TOKEN",
  "AZURE_OPENAI_API_KEY",
  "GOOGLE_API_KEY",
  "OPENAI_ADMIN_KEY",
]);

/** The values of the providers' keys, to keep out of the journal, and the environment without them, for commands. */
export function splitKeys(env: Env): { keys: string[]; rest: Env } {
  const keys = new Set<string>();
  const rest: Env = {};
  for (const [name, value] of Object.entries(env)) {
    if (!SECRET_VARIABLES.has(name)) rest[name] = value;
    else if (value?.trim()) keys.add(value.trim());
  }
  return { keys: [...keys], rest };
}

export function hasKey(env: Env, variable: string): boolean {
  return Boolean(env[variable]?.trim());
}

/** The environment's key comes first. A stored one goes only to the owner that it was given for. */
export function findKey(
  env: Env,
  variable: string,
  stored: StoredKeys,
  owner: string,
): { key: string | undefined; keyVariable: string } {
  const [source, name] =
    hasKey(env, variable) || !stored[owner] ? [env, variable] : [{ [KEYS_FILE]: stored[owner] }, KEYS_FILE];
  return { key: readKey(source, name), keyVariable: name };
}

/** The key in a variable, if there is one. No error quotes it. */
function readKey(env: Env, variable: string): string | undefined {
  const key = env[variable]?.trim();
  if (!key) return undefined;
  if (/[^ -~]/.test(key)) {
    throw new UserError(`${variable} holds a line break or a character that no key has. Copy the key into it again.`);
  }
  if (key.startsWith("sk-ant-oat")) {
    throw new UserError(
      `${variable} holds a Claude subscription token, which is for Anthropic's own products. Set it to an API key from the Anthropic Console.`,
    );
  }
  return key;
}
