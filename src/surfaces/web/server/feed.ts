import type { RoomEvent } from "../../../protocol/events.ts";
import { packStreams } from "../streams.ts";
import { BEAT_MS, COMMANDS_IN_FLIGHT, type ServerMessage } from "../wire.ts";
import type { HostedRoom } from "./hosted-room.ts";

/** A client that lets more than this pile up is behind: it reads on from the journal, and costs no memory. */
const WAITING_EVENTS = 500;

/** Calls `written` once the connection has taken the text, which for a client that does not read is never. */
export type Write = (text: string, written: () => void) => void;

/** What one client is told, one write at a time. The room only ever adds to a list here, so it never waits. */
export class Feed {
  readonly #hosted: HostedRoom;
  readonly #write: Write;
  /** The index of the first journal event not yet written. */
  #next: number;
  /** Undefined while the client is behind. */
  #events: RoomEvent[] | undefined;
  /** Only the latest of each type matters, but for `taken`, whose refusals add up. */
  readonly #answers = new Map<ServerMessage["type"], ServerMessage>();
  #busy = false;
  readonly #beat = setInterval(() => this.answer({ type: "beat", now: Date.now() }), BEAT_MS).unref();

  constructor(hosted: HostedRoom, from: number, write: Write) {
    this.#hosted = hosted;
    this.#write = write;
    this.#next = from;
    hosted.listeners.add(this.#hear);
    this.#writeSoon();
  }

  answer(message: ServerMessage): void {
    const unwritten = this.#answers.get(message.type);
    if (message.type === "taken" && unwritten?.type === "taken")
      message.refusals = [...unwritten.refusals, ...message.refusals].slice(-COMMANDS_IN_FLIGHT);
    this.#answers.set(message.type, message);
    this.#writeSoon();
  }

  end(): void {
    clearInterval(this.#beat);
    this.#hosted.listeners.delete(this.#hear);
    this.#hosted.usedAt = Date.now();
  }

  readonly #hear = (event: RoomEvent): void => {
    if (this.#events && this.#events.push(event) > WAITING_EVENTS) this.#events = undefined;
    this.#writeSoon();
  };

  /** After the room has acted: a kill or a model request never waits for the encoding of its news. */
  #writeSoon(): void {
    if (this.#busy) return;
    this.#busy = true;
    setImmediate(() => {
      const messages = this.#hosted.listeners.has(this.#hear) ? this.#takeMessages() : [];
      if (messages.length === 0) this.#busy = false;
      else
        this.#write(`[${messages.join(",")}]`, () => {
          this.#busy = false;
          if (this.#events?.length !== 0 || this.#answers.size > 0) this.#writeSoon();
        });
    });
  }

  #takeMessages(): string[] {
    const hosted = this.#hosted;
    const waiting = this.#events?.splice(0);
    const events = waiting?.map((event) => JSON.stringify(event)) ?? hosted.after(this.#next);
    this.#next = waiting ? hosted.length : this.#next + events.length;

    const rest = [...this.#answers.values()];
    this.#answers.clear();
    if (!waiting && this.#next === hosted.length) {
      this.#events = [];
      rest.unshift({ type: "current", streams: packStreams(hosted.streams) });
    }
    const first = events.length > 0 ? [`{"type":"events","events":[${events.join(",")}]}`] : [];
    return [...first, ...rest.map((message) => JSON.stringify(message))];
  }
}
