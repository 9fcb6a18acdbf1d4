import { messageOf } from "../protocol/errors.ts";
import type { Model, ModelCallOptions, ModelFailure, ModelOutcome, ModelRequest } from "../protocol/model.ts";
import type { Endpoint } from "./endpoint.ts";
import { lull, rehearse } from "./rehearsal.ts";

export interface ModelOptions {
  /** How long a model may send nothing, before its answer or in the middle of it. */
  stallMs?: number;
}

/** Models that reason in private, and local ones that read a long prompt, are silent for minutes. */
const STALL_MS = 300_000;

const CANCELLED: ModelFailure = { kind: "fatal", message: "The request was cancelled." };

/** The Model port. It owns an attempt's lifetime, and leaves the attempt itself to code that loads later. */
export class RemoteModel implements Model {
  readonly name: string;
  readonly contextWindow: number;
  readonly #endpoint: Endpoint;
  readonly #stallMs: number;
  #attempts: Promise<typeof import("./attempt.ts")> | undefined;

  constructor(endpoint: Endpoint, { stallMs = STALL_MS }: ModelOptions) {
    this.name = endpoint.name;
    this.contextWindow = endpoint.contextWindow;
    this.#endpoint = endpoint;
    this.#stallMs = stallMs;
    void lull().then(() => this.#warmUp());
  }

  complete(request: ModelRequest, { signal, onText }: ModelCallOptions): Promise<ModelOutcome> {
    if (signal.aborted) return Promise.resolve({ ok: false, failure: CANCELLED });
    return new Promise((resolve) => {
      const connection = new AbortController();
      let settled = false;
      const settle = (outcome: ModelOutcome): void => {
        settled = true;
        clearTimeout(watchdog);
        signal.removeEventListener("abort", cancel);
        resolve(outcome);
        if (!outcome.ok) connection.abort();
      };
      const giveUp = (failure: ModelFailure): void => settle({ ok: false, failure });
      const cancel = (): void => giveUp(CANCELLED);
      const watchdog = setTimeout(() => giveUp(this.#stalled()), this.#stallMs);
      signal.addEventListener("abort", cancel);

      this.#load()
        .then(({ attempt }) =>
          attempt(this.#endpoint, request, {
            signal: connection.signal,
            onText: (delta) => settled || onText?.(delta),
            onProgress: () => settled || watchdog.refresh(),
          }),
        )
        .then(settle, (error) => giveUp({ kind: "fatal", message: `Cannot ask ${this.name}: ${messageOf(error)}` }));
    });
  }

  #load(): Promise<typeof import("./attempt.ts")> {
    this.#attempts ??= import("./attempt.ts");
    return this.#attempts;
  }

  #warmUp(): void {
    if (this.#attempts) return;
    // Whatever fails here fails again in the first request, which reports it.
    rehearse(this.#endpoint)
      .then(() => this.#load())
      .catch(() => {});
  }

  #stalled(): ModelFailure {
    return {
      kind: "transient",
      message: `${this.name} sent nothing for ${this.#stallMs / 1000} s. If that keeps happening, check the server and the network.`,
    };
  }
}
