import type { AgentMessage } from "../../protocol/agent.ts";
import type { Manners } from "./manners.ts";

/** `queued`: the agent has it. `due`: a boundary has passed since, so the model's next words come after it. */
type Stage = "sent" | "queued" | "due";

/** Works out when an agent's model has read a message, for which ACP has no word. */
export class Receipts {
  readonly #manners: Manners;
  readonly #unread = new Map<AgentMessage, Stage>();
  readonly #byId = new Map<string, AgentMessage>();
  readonly #readIds = new Set<string>();

  constructor(manners: Manners) {
    this.#manners = manners;
  }

  expect(message: AgentMessage, stage: Stage): void {
    this.#unread.set(message, stage);
  }

  /** The agent has queued it, perhaps under an id of its own. */
  taken(message: AgentMessage, duringCall: boolean, id?: string): void {
    if (!this.#unread.has(message)) return;
    this.expect(message, duringCall && this.#manners.wakes ? "due" : "queued");
    if (id === undefined) return;
    if (this.#readIds.delete(id)) this.#read(message);
    else this.#byId.set(id, message);
  }

  /** The word that it has been read can overtake the word of its id. */
  readById(id: string): void {
    const message = this.#byId.get(id);
    if (message) this.#read(message);
    else this.#readIds.add(id);
  }

  declined(message: AgentMessage): void {
    this.#unread.delete(message);
  }

  echoed(text: string): void {
    const message = [...this.#unread.keys()].find((one) => text.includes(one.text));
    if (message) this.#read(message);
  }

  boundary(): void {
    if (this.#manners.tellsRead) return;
    for (const [message, stage] of this.#unread) if (stage === "queued") this.expect(message, "due");
  }

  modelSpoke(): void {
    for (const [message, stage] of this.#unread) if (stage === "due") this.#read(message);
  }

  /** A turn that runs to its end reads all that was queued for it. Of one that is cut short, only the agent can tell. */
  endTurn(whole: boolean): void {
    for (const [message, stage] of this.#unread) {
      if (whole) message.read();
      else if (!this.#manners.tellsRead || stage === "due") message.unsure();
    }
    for (const kept of [this.#unread, this.#byId, this.#readIds]) kept.clear();
  }

  #read(message: AgentMessage): void {
    this.#unread.delete(message);
    message.read();
  }
}
