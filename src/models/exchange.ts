import manifest from "../../package.json" with { type: "json" };
import type { Endpoint } from "./endpoint.ts";
import { wireFor } from "./wires.ts";

const USER_AGENT = `posy/${manifest.version} (${process.platform}; node/${process.versions.node})`;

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
  readonly #endpoint: Endpoint;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  readonly fetch: typeof fetch = async (url, init) => {
    try {
      // A redirect is not followed, as it would take the key and the conversation somewhere else.
      this.response = await fetch(url, { ...init, headers: this.#headers(init), redirect: "manual" });
    } catch (error) {
      this.error = error;
      throw error;
    }
    if (this.response.ok) return this.response;
    this.refusal = await this.response.text().catch(() => "");
    throw new Error(`HTTP ${this.response.status}`);
  };

  #headers(init: RequestInit | undefined): Record<string, string> {
    const { spec, key } = this.#endpoint;
    const offered = new Headers(init?.headers);
    return {
      ...Object.fromEntries([...offered].filter(([name]) => SDK_HEADERS.includes(name))),
      ...spec.headers,
      ...(key && wireFor(spec.api).authorize(key)),
      "user-agent": USER_AGENT,
    };
  }
}
