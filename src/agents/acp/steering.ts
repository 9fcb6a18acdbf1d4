import { setImmediate as nextTurn } from "node:timers/promises";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { AgentMessage } from "../../protocol/agent.ts";
import type { Channel } from "./channel.ts";
import type { Manners } from "./manners.ts";
import type { Receipts } from "./receipts.ts";

/** Qwen Code drops what is past this many in one pull. */
const PULLED_AT_ONCE = 10;
/** For the agent to take in an answer of ours before the next thing comes. */
const AFTER_ANSWER_MS = 5;

/** Brings words to an agent in mid-turn, in whichever way it takes them. What never gets there, Posy sends again. */
export class Steering {
  readonly #channel: Channel;
  readonly #manners: Manners;
  readonly #receipts: Receipts;
  readonly #inCall: () => boolean;
  #held: AgentMessage[] = [];
  readonly #sending: Promise<unknown>[] = [];
  #asking = 0;

  constructor(channel: Channel, manners: Manners, receipts: Receipts, inCall: () => boolean) {
    this.#channel = channel;
    this.#manners = manners;
    this.#receipts = receipts;
    this.#inCall = inCall;
  }

  add(message: AgentMessage): void {
    this.#held.push(message);
    this.#sendHeld();
  }

  drop(): void {
    this.#held = [];
  }

  /** Once the turn's prompt is answered: waits until the fate of all that was sent is known. */
  async finish(): Promise<void> {
    this.drop();
    // The SDK hands over a response sooner than the updates that came before it.
    await nextTurn();
    while (this.#sending.length > 0) await this.#sending.shift();
  }

  whileAsking<Answer>(answer: Promise<Answer>): Promise<Answer> {
    this.#asking++;
    const answered = (): void => {
      this.#asking--;
      this.#sendHeld();
    };
    return answer.finally(() => setTimeout(answered, AFTER_ANSWER_MS));
  }

  /** Qwen Code asks at each boundary whether there is anything to add. */
  pull(): { content: ContentBlock[]; displayText: string }[] {
    return this.#held.splice(0, PULLED_AT_ONCE).map((message) => {
      this.#receipts.expect(message, "due");
      return { content: this.#channel.blocks(message), displayText: message.text };
    });
  }

  #sendHeld(): void {
    const { steering, deafWhileAsking } = this.#manners;
    if (steering === "pull" || (deafWhileAsking && this.#asking > 0)) return;
    for (const message of this.#held.splice(0)) {
      this.#receipts.expect(message, steering === "prompt" ? "queued" : "sent");
      const sent = steering === "prompt" ? this.#channel.prompt(message) : this.#inject(message);
      this.#sending.push(sent.catch(() => this.#receipts.declined(message)));
    }
  }

  async #inject(message: AgentMessage): Promise<void> {
    const { outcome, _meta } = await this.#channel.inject(message);
    await nextTurn();
    if (outcome === "injected") return this.#receipts.taken(message, this.#inCall(), _meta?.posy?.remark);
    this.#receipts.declined(message);
    if (outcome !== "startedNewTurn") return;
    message.unsure();
    this.#channel.cancel();
  }
}
