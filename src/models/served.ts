import { fetch } from "undici";
import { messageOf, UserError } from "../protocol/errors.ts";
import { connectionsVia } from "./connections.ts";
import type { Endpoint } from "./endpoint.ts";
import { authorize } from "./wires.ts";

const LIMIT_MS = 10_000;
const NOT_FOR_CHAT = /embed|rerank|whisper|\btts\b/i;

export interface ServedModels {
  /** The address that answered, which may have gained a `/v1`. */
  baseUrl: string;
  models: { name: string; contextWindow?: number }[];
}

export class KeyWanted extends UserError {}

/** Asks a server of the user's own what it serves. */
export async function listServed({ spec, key, proxies }: Endpoint, signal?: AbortSignal): Promise<ServedModels> {
  const anthropic = spec.api === "anthropic-messages";
  const given = spec.baseUrl;
  const versioned = /\/v\d+\w*$/.test(given) ? [] : [`${given}/v1`];
  for (const base of anthropic ? versioned : [...versioned, given]) {
    const response = await fetch(`${base}/models`, {
      headers: {
        ...(key && authorize(spec.api, key)),
        ...(anthropic && { "anthropic-version": "2023-06-01" }),
      },
      dispatcher: connectionsVia(proxies),
      redirect: "manual",
      signal: AbortSignal.any([AbortSignal.timeout(LIMIT_MS), ...(signal ? [signal] : [])]),
    }).catch((error) => {
      throw new UserError(`Cannot reach ${given} (${messageOf(error.cause ?? error)}). Check that it is running.`);
    });
    const { data } = Object(await response.json().catch(() => undefined));
    if ([401, 403].includes(response.status)) throw new KeyWanted(`${given} ${key ? "rejected the" : "wants a"} key.`);
    // Ollama lists null when it has no models.
    if (response.ok && (Array.isArray(data) || data === null))
      return { baseUrl: anthropic ? given : base, models: (data ?? []).flatMap(readModel) };
  }
  return { baseUrl: given, models: [] };
}

function readModel(entry: unknown): ServedModels["models"] {
  const { id, max_model_len, context_length, meta } = Object(entry);
  if (typeof id !== "string" || NOT_FOR_CHAT.test(id)) return [];
  const contextWindow = [max_model_len, context_length, meta?.n_ctx].find((size) => Number.isInteger(size) && size > 0);
  return [{ name: id, contextWindow }];
}
