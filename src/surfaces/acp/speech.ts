import type { SessionUpdate } from "@agentclientprotocol/sdk";

/**
 * An editor's thread is one stream of text, and a room has many voices. One voice at a time holds the floor and is
 * streamed; any other is shown whole once it has finished.
 */
export class Speech {
  #floor: { id: string; said: string } | undefined;
  /** The message that the last chunk belonged to, while nothing else has come between. */
  #last: string | undefined;

  /** `sofar` is all of the message, `delta` included. */
  stream(id: string, heading: string, delta: string, sofar: string): SessionUpdate[] {
    if (this.#floor && this.#floor.id !== id) return [];
    const text = this.#floor ? delta : heading + sofar;
    this.#floor = { id, said: sofar };
    return this.say(id, text);
  }

  /** Gives up the floor, and says whatever of the whole message has not been streamed. */
  finish(id: string, heading: string, whole: string): SessionUpdate[] {
    if (this.#floor?.id !== id) return whole.trim() === "" ? [] : this.say(id, heading + whole);
    const { said } = this.#floor;
    this.#floor = undefined;
    if (whole.startsWith(said)) return this.say(id, whole.slice(said.length));
    // Parts of one message may be joined otherwise than they were streamed.
    return said.replace(/\s/g, "").includes(whole.replace(/\s/g, "")) ? [] : this.say(id, `\n\n${whole}`);
  }

  say(id: string, text: string): SessionUpdate[] {
    if (text === "") return [];
    // Not every editor starts a paragraph where the message's id changes.
    const gap = this.#last === undefined || this.#last === id ? "" : "\n\n";
    this.#last = id;
    return [{ sessionUpdate: "agent_message_chunk", messageId: id, content: { type: "text", text: gap + text } }];
  }

  /** Something other than text has entered the thread. */
  interrupt(): void {
    this.#last = undefined;
  }
}
