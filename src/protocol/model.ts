import type { Effort } from "./settings.ts";

/** `signature` is the provider's opaque proof of a part, sent back unchanged. */
export type AssistantPart =
  | { type: "text"; text: string; signature?: string }
  | { type: "thinking"; text: string; signature?: string; redacted?: boolean }
  | ToolCall;

export interface ToolCall {
  type: "call";
  /** The provider's id, which pairs the call with its result on the wire. */
  id: string;
  tool: string;
  args: Record<string, unknown>;
  /** Why the arguments could not be read, if they could not. Such a call never runs. */
  malformed?: string;
  signature?: string;
}

export interface Image {
  mediaType: string;
  /** In base64. */
  data: string;
  name?: string;
}

export interface UserMessage {
  role: "user";
  text: string;
  images?: Image[];
}

export interface AssistantMessage {
  role: "assistant";
  parts: AssistantPart[];
  /** Who wrote it: signatures are valid for that model alone. */
  origin?: { api: string; provider: string; model: string };
}

export interface ToolMessage {
  role: "tool";
  callId: string;
  tool: string;
  text: string;
  failed: boolean;
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

/** A question for a decision model. Each option's name comes with what it means. */
export interface ChoiceQuestion {
  instructions: string;
  options: Record<string, string>;
}

/** What a decision model answers, as JSON text: for each question, the likeliest option. */
export type Choices = Record<string, { choice: string; chance: number }>;

export interface ModelRequest {
  system: string;
  tools: readonly ToolSpec[];
  messages: readonly Message[];
  /** Asks for a short answer soon: as little reasoning as the model allows. */
  quick?: boolean;
  effort?: Effort;
  /** For a decision model alone. They are about the JSON object in the one message. */
  questions?: Record<string, ChoiceQuestion>;
}

/** Tokens, where `input` leaves out the cached ones, and their cost in US dollars. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cost: number;
}

export interface ModelFailure {
  /**
   * - `transient`: a rate limit, a server error, or a stream that broke or stalled.
   * - `unreachable`: no connection could be made.
   * - `overflow`: the request does not fit the context window.
   * - `images`: the model does not take the request's images.
   * - `fatal`: trying again cannot help, as with a wrong key or an unknown model.
   */
  kind: "transient" | "unreachable" | "overflow" | "images" | "fatal";
  /** Names the cause and the cure. */
  message: string;
  retryAfterMs?: number;
}

export type ModelOutcome =
  | { ok: true; message: AssistantMessage; usage: Usage /** The output limit cut it short. */; cut?: boolean }
  | { ok: false; failure: ModelFailure };

export interface ModelCallOptions {
  signal: AbortSignal;
  onText?(delta: string): void;
}

/** One attempt at one request: retrying is the core's decision. */
export interface Model {
  readonly name: string;
  readonly contextWindow: number;
  /** Never rejects. After an abort it settles promptly, with a failure. */
  complete(request: ModelRequest, options: ModelCallOptions): Promise<ModelOutcome>;
}

export function textOf(message: AssistantMessage): string {
  return message.parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

export function callsOf(message: AssistantMessage): ToolCall[] {
  return message.parts.filter((part) => part.type === "call");
}

/** The message as another conversation may quote it: reasoning is signed for the one that it came from. */
export function withoutReasoning(message: Message): Message {
  return message.role === "assistant"
    ? { role: "assistant", parts: message.parts.filter(({ type }) => type !== "thinking") }
    : message;
}

export function hasImages(message: Message): message is UserMessage {
  return message.role === "user" && message.images !== undefined;
}
