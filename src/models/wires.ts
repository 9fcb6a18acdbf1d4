import type { ProviderStreams } from "@earendil-works/pi-ai";

/** One HTTP API for talking to models. */
export interface Wire {
  /** Loads its SDK and no other. */
  load(): Promise<Pick<ProviderStreams, "streamSimple">>;
  /** By default the key is a bearer token. */
  authorize?(key: string): Record<string, string>;
  /** Adjusts a request's body just before it is sent. */
  amend?(payload: unknown): unknown;
}

const WIRES: Record<string, Wire> = {
  "openai-completions": { load: once(() => import("@earendil-works/pi-ai/api/openai-completions")) },
  "openai-responses": { load: once(() => import("@earendil-works/pi-ai/api/openai-responses")) },
  "mistral-conversations": {
    load: once(() => import("@earendil-works/pi-ai/api/mistral-conversations")),
  },
  "google-generative-ai": {
    load: once(() => import("@earendil-works/pi-ai/api/google-generative-ai")),
    authorize: (key) => ({ "x-goog-api-key": key }),
  },
  "anthropic-messages": {
    load: once(() => import("@earendil-works/pi-ai/api/anthropic-messages")),
    authorize: (key) => ({ "x-api-key": key }),
    amend: (payload) => joinUserMessages(payload as AnthropicPayload),
  },
};

export function wireFor(api: string): Wire {
  const wire = WIRES[api];
  if (!wire) throw new Error(`Posy does not speak the API ${api}.`);
  return wire;
}

export function authorize(api: string, key: string): Record<string, string> {
  return WIRES[api]?.authorize?.(key) ?? { authorization: `Bearer ${key}` };
}

interface AnthropicPayload {
  messages: { role: string; content: string | object[] }[];
}

/**
 * Puts a remark in the same user message as the tool results before it. Text always takes the form of a block,
 * which pi-ai gives only to the last message, so a message's bytes stay the same once others follow it.
 */
function joinUserMessages(payload: AnthropicPayload): AnthropicPayload {
  const messages: { role: string; content: object[] }[] = [];
  for (const message of payload.messages) {
    const content = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
    const last = messages.at(-1);
    if (message.role === "user" && last?.role === "user") last.content.push(...content);
    else messages.push({ ...message, content });
  }
  return { ...payload, messages };
}

/** Even an import that is already loaded goes through the module resolver, which a request should not wait for. */
function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load();
    return loading;
  };
}
