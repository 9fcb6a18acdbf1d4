import { UserError } from "../protocol/errors.ts";
import { BASE_URL_KEY_VARIABLE, type Env, findKey, type StoredKeys } from "./keys.ts";
import type { ModelSpec } from "./providers.ts";

/** What it takes to reach a model of any type. */
export type Place = Pick<ModelSpec, "id" | "api" | "baseUrl" | "headers">;

/** One model at one address, with the key that may be sent there. */
export interface Endpoint<Spec extends Place = ModelSpec> {
  /** What the user sees it called. */
  name: string;
  spec: Spec;
  contextWindow: number;
  key: string | undefined;
  /** Where the key comes from, or would. */
  keyVariable: string;
  /** Whether the user gave the address, so that a failure may be a mistake in it. */
  byBaseUrl: boolean;
  proxies: Proxies;
}

/** Each is empty when it is not set. */
export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** The APIs that a base URL may speak, each with the end of a URL that its client adds by itself. */
const ADDED_PATHS = new Map([
  ["openai-completions", /\/chat\/completions$/],
  ["openai-responses", /\/responses$/],
  ["anthropic-messages", /\/v1(\/messages)?$/],
]);

export const APIS: readonly string[] = [...ADDED_PATHS.keys()];

const DEFAULT_CONTEXT_WINDOW = 128_000;
const MAX_ANTHROPIC_OUTPUT = 16_384;

export interface Server {
  baseUrl: string;
  api?: string | undefined;
  contextWindow?: number | undefined;
}

/** Any model name on a compatible server. Nothing is known of it, so nothing optional is asked of it. */
export function serverEndpoint(id: string, server: Server, env: Env, stored: StoredKeys = {}): Endpoint {
  const { api = "openai-completions", contextWindow = DEFAULT_CONTEXT_WINDOW } = server;
  const addedPath = ADDED_PATHS.get(api);
  if (!addedPath) throw new UserError(`Unknown API "${api}". Give --api one of ${APIS.join(", ")}.`);
  const anthropic = api === "anthropic-messages";
  const spec: ModelSpec = {
    id,
    name: id,
    api,
    provider: "custom",
    baseUrl: readBaseUrl(server.baseUrl).replace(addedPath, ""),
    // A server that cannot see says so, and the room then goes on without the images.
    input: ["text", "image"],
    reasoning: false,
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    // pi-ai takes 4,096 tokens off the window before it allows any output, which would silence a small model.
    contextWindow: Number.MAX_SAFE_INTEGER,
    // Only Anthropic's API demands a limit. Zero sends none.
    maxTokens: anthropic ? Math.min(MAX_ANTHROPIC_OUTPUT, Math.ceil(contextWindow / 4)) : 0,
    compat: anthropic ? { allowEmptySignature: true } : { supportsStore: false },
  };
  return {
    name: id,
    spec,
    contextWindow,
    ...findKey(env, BASE_URL_KEY_VARIABLE, stored, spec.baseUrl),
    byBaseUrl: true,
    proxies: readProxies(env),
  };
}

/** The usual proxy variables. A server on this machine is always reached directly. */
export function readProxies(env: Env): Proxies {
  const read = (name: string): string => (env[name] || env[name.toUpperCase()] || "").trim();
  const address = (name: string): string => {
    const value = read(name).replace(/^socks5h:/, "socks5:");
    const url = value === "" || value.includes("://") ? value : `http://${value}`;
    if (url === "" || (URL.canParse(url) && /^(https?|socks5?):/.test(url))) return url;
    throw new UserError(`${name.toUpperCase()} is not a proxy's address. Unset it, or set it like http://host:3128.`);
  };
  const exempt = read("no_proxy");
  return {
    httpProxy: address("http_proxy"),
    httpsProxy: address("https_proxy"),
    noProxy: exempt === "*" ? exempt : `localhost,127.0.0.1,0.0.0.0,[::1],${exempt}`,
  };
}

/** A fetch that goes through the environment's proxies, and waits as long as its caller does. */
export function fetchVia(env: Env): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return async (url, init) => (await import("./connections.ts")).fetchThrough(readProxies(env), url, init);
}

function readBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // Checked first, and never quoted, since these parts may hold a secret.
  if (/^([^/]*\/\/)?[^/]*@|\?/.test(text)) {
    throw new UserError(
      `The base URL may not hold a user name, a password or a query. Put the key in ${BASE_URL_KEY_VARIABLE}.`,
    );
  }
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new UserError(
      `"${text}" is not an http or https address. Give --base-url one such as http://localhost:8080/v1.`,
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}
