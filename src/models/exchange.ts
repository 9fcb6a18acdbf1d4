import { fetch, type Response } from "undici";
import manifest from "../../package.json" with { type: "json" };
import { connectionsVia } from "./connections.ts";
import type { Endpoint, Place } from "./endpoint.ts";
import { authorize } from "./wires.ts";

const USER_AGENT = `posy/${manifest.version} (${process.platform}; node/${process.versions.node})`;

/** The exchange adds the real key. pi-ai wants one too, and takes any other shape for a subscription token. */
export const WITHHELD_KEY = "sk-withheld";

/** The SDKs add headers from the process's environment, secrets among them. Only these pass. */
const SDK_HEADERS = ["accept", "content-type", "anthropic-version", "anthropic-beta"];

/**
 * One HTTP request and what became of it. Every SDK sends through `fetch`, so this is the one place that decides
 * which key goes out, and failures are judged from what is seen here and not from each SDK's wording.
 */
export class Exchange {
  /** Why no response came. */
  error: unknown;
  response: Response | undefined;
  /** The body of a response that is not a success. */
  refusal: string | undefined;
  readonly #endpoint: Endpoint<Place>;

  constructor(endpoint: Endpoint<Place>) {
    this.#endpoint = endpoint;
  }

  readonly fetch: typeof globalThis.fetch = async (url, init) => {
    try {
      this.response = await fetch(String(url), {
        method: init?.method,
        body: init?.body as string,
        signal: init?.signal,
        headers: this.#headers(init),
        dispatcher: connectionsVia(this.#endpoint.proxies),
        // Following a redirect would take the key and the conversation somewhere else.
        redirect: "manual",
      });
    } catch (error) {
      this.error = error;
      throw error;
    }
    if (this.response.ok) return this.response as globalThis.Response;
    this.refusal = await this.response.text().catch(() => "");
    throw new Error(`HTTP ${this.response.status}`);
  };

  #headers(init: RequestInit | undefined): Record<string, string> {
    const { spec, key } = this.#endpoint;
    const offered = new Headers(init?.headers);
    return {
      ...Object.fromEntries([...offered].filter(([name]) => SDK_HEADERS.includes(name))),
      ...spec.headers,
      ...(key && authorize(spec.api, key)),
      "user-agent": USER_AGENT,
    };
  }
}
