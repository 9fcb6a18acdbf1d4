import { randomUUID } from "node:crypto";
import type * as Pi from "@earendil-works/pi-ai";
import type { AssistantMessage, AssistantPart, Message, ModelRequest, Usage, UserMessage } from "../protocol/model.ts";

type PiPart = Pi.AssistantMessage["content"][number];

const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const NO_USAGE: Pi.Usage = { ...NO_TOKENS, totalTokens: 0, cost: { ...NO_TOKENS, total: 0 } };
const NO_ORIGIN = { api: "", provider: "", model: "" };

/**
 * A request in pi-ai's terms. Some APIs mark the reasoning effort before each answer: giving past answers the
 * present `effort` keeps those marks where earlier requests had them.
 */
export function toContext({ system, tools, messages }: ModelRequest, effort: string | undefined): Pi.Context {
  return {
    systemPrompt: system,
    tools: [...tools],
    messages: messages.filter(saysSomething).map((message) => toPiMessage(message, effort)),
  };
}

/** Providers refuse a history that holds an answer which is empty, or all thinking. */
function saysSomething(message: Message): boolean {
  if (message.role !== "assistant") return true;
  return message.parts.some((part) => part.type === "call" || (part.type === "text" && part.text.trim() !== ""));
}

function toPiMessage(message: Message, effort: string | undefined): Pi.Message {
  switch (message.role) {
    case "user":
      return { role: "user", content: contentOf(message), timestamp: 0 };
    case "tool":
      return {
        role: "toolResult",
        toolCallId: message.callId,
        toolName: message.tool,
        // Anthropic refuses a failed result that has no content.
        content: [{ type: "text", text: message.text || "(no output)" }],
        isError: message.failed,
        timestamp: 0,
      };
    case "assistant":
      return {
        role: "assistant",
        content: message.parts.map(toPiPart),
        ...(message.origin ?? NO_ORIGIN),
        providerThinkingLevel: effort,
        usage: NO_USAGE,
        stopReason: message.parts.some((part) => part.type === "call") ? "toolUse" : "stop",
        timestamp: 0,
      };
  }
}

function contentOf({ text, images }: UserMessage): Pi.UserMessage["content"] {
  if (!images) return text;
  return [
    { type: "text", text },
    ...images.map(({ data, mediaType }) => ({ type: "image" as const, data, mimeType: mediaType })),
  ];
}

function toPiPart(part: AssistantPart): PiPart {
  switch (part.type) {
    case "text":
      return { type: "text", text: part.text, textSignature: part.signature };
    case "thinking":
      return { type: "thinking", thinking: part.text, thinkingSignature: part.signature, redacted: part.redacted };
    case "call":
      return {
        type: "toolCall",
        id: part.id,
        name: part.tool,
        arguments: part.args as Pi.JsonObject,
        thoughtSignature: part.signature,
      };
  }
}

export function fromAnswer({ content, api, provider, model }: Pi.AssistantMessage): AssistantMessage {
  const parts = content.map(fromPiPart);
  // Some servers give calls no id, or one id for all, and a result could then not be paired with its call.
  const taken = new Set([""]);
  for (const part of parts) {
    if (part.type !== "call") continue;
    if (taken.has(part.id)) part.id = `call_${randomUUID().replaceAll("-", "")}`;
    taken.add(part.id);
  }
  return { role: "assistant", parts, origin: { api, provider, model } };
}

function fromPiPart(part: PiPart): AssistantPart {
  switch (part.type) {
    case "text":
      return { type: "text", text: part.text, ...signed(part.textSignature) };
    case "thinking":
      return {
        type: "thinking",
        text: part.thinking,
        ...signed(part.thinkingSignature),
        ...(part.redacted && { redacted: true }),
      };
    case "toolCall":
      return {
        type: "call",
        id: part.id ?? "",
        // Providers refuse a history that holds a nameless call.
        tool: part.name || "unnamed",
        args: part.arguments,
        ...(part.argumentsError && { malformed: part.argumentsError }),
        ...signed(part.thoughtSignature),
      };
  }
}

function signed(signature: string | undefined): { signature?: string } {
  return signature ? { signature } : {};
}

export function fromUsage(usage: Partial<Pi.Usage> = {}): Usage {
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, cost } = usage;
  return { input, output, cacheRead, cacheWrite, cost: cost?.total ?? 0 };
}
