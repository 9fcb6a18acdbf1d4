import { setImmediate as nextTurn } from "node:timers/promises";
import type {
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionNotification,
} from "@agentclientprotocol/sdk";
import type { PromptResponse } from "@agentclientprotocol/sdk/unstable";
import type { AgentMessage } from "../../protocol/agent.ts";
import { UserError } from "../../protocol/errors.ts";
import type { Usage } from "../../protocol/model.ts";
import type { Driver, Surroundings } from "../driver.ts";
import type { Channel } from "./channel.ts";
import { commandOf } from "./describe.ts";
import type { Manners } from "./manners.ts";
import { Receipts } from "./receipts.ts";
import { Steering } from "./steering.ts";
import { ToolCalls } from "./tool-calls.ts";

const CUT_SHORT: Record<string, string> = {
  max_tokens: "reached its limit of tokens",
  max_turn_requests: "reached its limit of steps for one turn",
  refusal: "refused to go on",
};

export class AcpDriver implements Driver {
  readonly id: string;
  readonly liveOutput: boolean;
  readonly steer?: Driver["steer"];
  readonly ping?: Driver["ping"];
  readonly endJobs?: Driver["endJobs"];
  readonly receipts: Receipts;
  readonly steering: Steering;
  readonly #channel: Channel;
  readonly #around: Surroundings;
  readonly #tools: ToolCalls;
  #inTurn = false;
  /** The id of the message that its latest words were part of, if no call has come since. */
  #speaking: string | undefined;
  /** The session's cost so far, and how much of it has been passed on. */
  readonly #cost = { total: 0, reported: 0 };

  constructor(channel: Channel, manners: Manners, around: Surroundings) {
    this.id = channel.id;
    this.liveOutput = manners.liveOutput === true;
    this.#channel = channel;
    this.#around = around;
    this.#tools = new ToolCalls(around, manners);
    this.receipts = new Receipts(manners);
    this.steering = new Steering(channel, manners, this.receipts, () => this.#tools.unfinished > 0);
    if (manners.steering) this.steer = (message) => this.steering.add(message);
    if (manners.stopsAll) this.endJobs = () => channel.stopAll();
    if (manners.steering || around.launch.local) this.ping = () => channel.ping();
  }

  async run(message: AgentMessage): Promise<Usage> {
    let whole = false;
    this.#inTurn = true;
    this.#speaking = undefined;
    this.receipts.expect(message, "due");
    try {
      const { stopReason, usage } = await this.#channel.prompt(message).finally(() => this.steering.finish());
      if (CUT_SHORT[stopReason]) throw new UserError(`${this.#around.launch.title} ${CUT_SHORT[stopReason]}.`);
      whole = stopReason !== "cancelled" && !this.#around.calls.cancelled;
      return this.#usage(usage);
    } finally {
      this.#inTurn = false;
      this.steering.drop();
      this.#tools.endTurn();
      this.receipts.endTurn(whole);
    }
  }

  abort(): void {
    this.steering.drop();
    this.#channel.cancel();
  }

  flush(): void {
    this.#tools.flush();
  }

  update({ sessionId, update }: SessionNotification): void {
    if (sessionId !== this.id) return;
    const kind = update.sessionUpdate;
    if (kind === "usage_update") {
      if (update.cost?.currency === "USD") this.#cost.total = update.cost.amount;
    } else if (!this.#inTurn) {
      if (kind === "tool_call_update") this.#tools.updateJob(update);
      // It has woken by itself, perhaps after a stop. Work that nobody can see or steer is not let run.
      if (kind === "tool_call") {
        this.abort();
        this.#around.calls.endUnbidden(commandOf(update) ?? "");
      }
    } else if (kind === "tool_call" || kind === "tool_call_update") {
      if (kind === "tool_call") {
        this.receipts.modelSpoke();
        this.#speaking = undefined;
      }
      const wasOpen = this.#tools.unfinished > 0 || kind === "tool_call";
      this.#tools.update(update, kind === "tool_call");
      if (wasOpen && this.#tools.unfinished === 0 && !this.#around.calls.cancelled) this.receipts.boundary();
    } else if ("content" in update && update.content && "text" in update.content && update.content.text) {
      if (kind !== "user_message_chunk") this.receipts.modelSpoke();
      if (kind === "agent_message_chunk") this.#say(update.content.text, update.messageId ?? "");
    }
  }

  async ask(request: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    // An update that came before the question is handed over after it.
    await nextTurn();
    return this.#inTurn ? this.steering.whileAsking(this.#tools.ask(request)) : { outcome: { outcome: "cancelled" } };
  }

  #say(text: string, messageId: string): void {
    const gap = (this.#speaking ?? messageId) === messageId ? "" : "\n\n";
    this.#speaking = messageId;
    this.#around.context.report({ type: "text", text: gap + text });
  }

  #usage(tokens: PromptResponse["usage"]): Usage {
    const cost = Math.max(0, this.#cost.total - this.#cost.reported);
    this.#cost.reported = this.#cost.total;
    return {
      input: tokens?.inputTokens ?? 0,
      output: tokens?.outputTokens ?? 0,
      cacheRead: tokens?.cachedReadTokens ?? 0,
      cacheWrite: tokens?.cachedWriteTokens ?? 0,
      cost,
    };
  }
}
