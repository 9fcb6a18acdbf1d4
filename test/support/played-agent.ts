import type { AgentInput, Effect, UrgentEffect } from "../../src/core/io.ts";
import type { Abilities } from "../../src/protocol/agent.ts";
import type { CallTraits } from "../../src/protocol/tool.ts";
import type { CoreRoom } from "./core-room.ts";

export const NO_ABILITIES: Abilities = {
  steer: false,
  cancelStep: false,
  background: false,
  endJob: false,
  freeze: false,
  liveOutput: false,
};

/** One life of an outside agent, played by hand. */
export class PlayedAgent {
  started = false;
  prompting = false;
  cancelled = false;
  frozen = false;
  /** Every message that it was sent, and those that it has yet to read. */
  got: { text: string; steers: boolean }[] = [];
  unread: string[] = [];
  calls = new Map<string, "asking" | "running" | "denied" | "ending" | "job">();
  #room: CoreRoom;
  #name: string;
  #count = 0;

  constructor(room: CoreRoom, name: string) {
    this.#room = room;
    this.#name = name;
  }

  take(effect: Effect | UrgentEffect) {
    if (effect.type === "agent-hand") {
      if (effect.steers !== this.prompting)
        throw new Error("an agent is prompted between turns and steered within one");
      this.prompting = true;
      this.got.push({ text: effect.text, steers: effect.steers });
      this.unread.push(effect.message);
    } else if (effect.type === "agent-cancel") this.cancelled = true;
    else if (effect.type === "agent-freeze") this.frozen = effect.frozen;
    else if (effect.type === "agent-allow" || effect.type === "agent-deny") {
      if (this.calls.get(effect.id) === "asking")
        this.calls.set(effect.id, effect.type === "agent-allow" ? "running" : "denied");
    } else if (effect.type === "agent-end-job") this.calls.set(effect.id, "ending");
    else if (effect.type === "agent-clear") this.calls.set(effect.id, effect.way === "backgrounded" ? "job" : "ending");
  }

  tell(input: AgentInput) {
    this.#room.feed({ type: "agent", executor: this.#name, input });
  }

  ready(abilities: Partial<Abilities> = {}, session?: string) {
    this.started = true;
    this.tell({ kind: "ready", session, abilities: { ...NO_ABILITIES, ...abilities } });
  }

  read() {
    for (const message of this.unread.splice(0)) this.tell({ kind: "settled", message, read: true });
  }

  call(traits: CallTraits, asks = false) {
    const id = `c${++this.#count}`;
    this.calls.set(id, asks ? "asking" : "running");
    this.tell({ kind: "call", call: { id, title: traits.title, kind: "command" }, traits, asks });
    return id;
  }

  end(id: string, outcome: "done" | "failed" | "backgrounded" = "done") {
    if (outcome === "backgrounded") this.calls.set(id, "job");
    else this.calls.delete(id);
    this.tell({ kind: "result", id, outcome, text: "output" });
  }

  /** Ends its turn, and with it drops what is unread. */
  finish(error?: string) {
    Object.assign(this, { prompting: false, cancelled: false, unread: [] });
    this.tell({ kind: "prompt-done", error });
  }
}
