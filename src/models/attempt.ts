import type { AssistantMessage, ThinkingLevel, TranscriptContext } from "@earendil-works/pi-ai";
import { clampMaxTokensToContext } from "@earendil-works/pi-ai/api/simple-options";
import { clampThinkingLevel } from "@earendil-works/pi-ai/models";
import { normalizeContext } from "@earendil-works/pi-ai/utils/transcript";
import { hasImages, type ModelOutcome, type ModelRequest } from "../protocol/model.ts";
import type { Endpoint } from "./endpoint.ts";
import { Exchange, WITHHELD_KEY } from "./exchange.ts";
import { blind, diagnose, overflow, refusesImages } from "./failures.ts";
import { fromAnswer, fromUsage, toContext } from "./messages.ts";
import type { ModelSpec } from "./providers.ts";
import { wireFor } from "./wires.ts";

export interface AttemptOptions {
  signal: AbortSignal;
  onText(delta: string): void;
  /** The model has sent something, text or not. */
  onProgress(): void;
}

/** An answer that was cut with less room than this was crowded out by the conversation. */
const MIN_ANSWER_ROOM = 4096;
const FULL_WINDOW = 0.98;
/** Long enough that the watchdog always speaks first. */
const SDK_TIMEOUT_MS = 3_600_000;

/** Sends one request through pi-ai and reads the answer to its end. */
export async function attempt(
  endpoint: Endpoint,
  request: ModelRequest,
  { signal, onText, onProgress }: AttemptOptions,
): Promise<ModelOutcome> {
  const { effort = "auto" } = request;
  // Nothing is known of a model at a base URL, so it is taken to reason only when the user sets an effort.
  const spec =
    endpoint.byBaseUrl && effort !== "auto" && effort !== "off" ? reasoningSpec(endpoint.spec) : endpoint.spec;
  const pictured = request.messages.some(hasImages);
  if (pictured && !spec.input.includes("image")) return { ok: false, failure: blind(endpoint) };
  const wire = wireFor(spec.api);
  const { streamSimple } = await wire.load();
  const reasoning = reasoningLevel(spec, request);
  const context = normalizeContext(toContext(request, effortName(spec, reasoning)));
  const exchange = new Exchange(endpoint);

  const stream = withoutSdkLogs(() =>
    streamSimple(spec, context, {
      signal,
      reasoning,
      fetch: exchange.fetch,
      apiKey: WITHHELD_KEY,
      cacheRetention: "short",
      maxRetries: 0,
      timeoutMs: SDK_TIMEOUT_MS,
      onPayload: wire.amend,
      onProviderStreamEvent: () => void onProgress(),
    }),
  );
  for await (const event of stream) {
    onProgress();
    if (event.type === "text_delta") onText(event.delta);
  }

  const answer = await stream.result();
  if (answer.stopReason === "error" || answer.stopReason === "aborted") {
    const failure = diagnose(endpoint, exchange, answer);
    const unseen = pictured && failure.kind !== "overflow" && refusesImages(exchange);
    return { ok: false, failure: unseen ? blind(endpoint, exchange.refusal) : failure };
  }
  const cut = answer.stopReason === "length";
  if (cut && crowdedOut(endpoint, context, answer)) return { ok: false, failure: overflow(endpoint) };
  return { ok: true, message: fromAnswer(answer), usage: fromUsage(answer.usage), ...(cut && { cut }) };
}

/**
 * An SDK reads its variable as its client is made, and then logs whole requests to standard output, which belongs to
 * the screen or to a protocol. The variables are put back, since they may be meant for the user's own programs.
 */
function withoutSdkLogs<Result>(makeClient: () => Result): Result {
  const set = ["OPENAI_LOG", "ANTHROPIC_LOG"]
    .filter((name) => name in process.env)
    .map((name) => [name, process.env[name]] as const);
  for (const [name] of set) delete process.env[name];
  try {
    return makeClient();
  } finally {
    Object.assign(process.env, Object.fromEntries(set));
  }
}

function reasoningSpec(spec: ModelSpec): ModelSpec {
  return { ...spec, reasoning: true, compat: { ...spec.compat, supportsDeveloperRole: false } };
}

function reasoningLevel(spec: ModelSpec, { quick, effort = "auto" }: ModelRequest): ThinkingLevel | undefined {
  const level = clampThinkingLevel(spec, quick ? "off" : effort === "auto" ? "medium" : effort);
  return level === "off" ? undefined : level;
}

/** What the provider calls that level. */
function effortName(spec: ModelSpec, level: ThinkingLevel | undefined): string | undefined {
  return spec.thinkingLevelMap?.[level ?? "off"] ?? (level === "minimal" ? "low" : level);
}

/** Some servers report a full window only by cutting the answer short. */
function crowdedOut({ spec, contextWindow }: Endpoint, context: TranscriptContext, answer: AssistantMessage): boolean {
  const room = clampMaxTokensToContext(spec, context, spec.maxTokens);
  return room < Math.min(spec.maxTokens, MIN_ANSWER_ROOM) || answer.usage.totalTokens >= contextWindow * FULL_WINDOW;
}
