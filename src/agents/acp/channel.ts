import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { PromptResponse } from "@agentclientprotocol/sdk/unstable";
import type { AgentMessage } from "../../protocol/agent.ts";
import type { Connection } from "./connection.ts";

/** For an agent that is itself Posy: the words have been through triage, and what is unread will be sent again. */
const TRIAGED = { posy: { as: { kind: "supplement" } } };
const RESENT = { posy: { withdrawUnread: true } };
const STOP_ALL = { posy: { as: { kind: "stop", scope: "session" } } };

export interface SteeringAnswer {
  outcome: string;
  _meta?: { posy?: { remark?: string } };
}

/** All that Posy says to one session. */
export class Channel {
  readonly id: string;
  readonly #connection: Connection;
  readonly #seesImages: boolean;

  constructor(connection: Connection, id: string, seesImages: boolean) {
    this.id = id;
    this.#connection = connection;
    this.#seesImages = seesImages;
  }

  prompt(message: AgentMessage): Promise<PromptResponse> {
    return this.#say("session/prompt", message, TRIAGED);
  }

  /** Without `promptRequired`, words that come too late would start a turn whose end nobody hears of. */
  inject(message: AgentMessage): Promise<SteeringAnswer> {
    return this.#say("_session/steering", message, { ...TRIAGED, steering: { idleBehavior: "promptRequired" } });
  }

  cancel(): void {
    this.#connection.notify("session/cancel", { sessionId: this.id, _meta: RESENT });
  }

  stopAll(): void {
    const params = { sessionId: this.id, prompt: [{ type: "text", text: "Stop everything." }], _meta: STOP_ALL };
    this.#connection.request("_session/steering", params).catch(() => {});
  }

  /** "No such method" is answer enough. */
  ping(): void {
    this.#connection.request("_posy/ping", {}).catch(() => {});
  }

  blocks({ text, images = [] }: AgentMessage): ContentBlock[] {
    const pictures = images.map(
      ({ mediaType, data }): ContentBlock =>
        this.#seesImages
          ? { type: "image", mimeType: mediaType, data }
          : { type: "text", text: "[The user attached an image, which you cannot be sent. Tell them so.]" },
    );
    return [{ type: "text", text }, ...pictures];
  }

  #say<Answer>(method: string, message: AgentMessage, _meta: object): Promise<Answer> {
    return this.#connection.request(method, { sessionId: this.id, prompt: this.blocks(message), _meta });
  }
}
