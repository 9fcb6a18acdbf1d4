import type { Command } from "../../../protocol/commands.ts";
import type { JournalEvent, RoomEvent } from "../../../protocol/events.ts";
import { evolve, replay } from "../../../state/evolve.ts";
import type { Room } from "../../../state/room.ts";
import type { RoomState } from "../../../state/room-state.ts";
import { packState } from "../packed-state.ts";
import { evolveStreams, packStreams, type Streams } from "../streams.ts";
import type { Arrival, Refusal } from "../wire.ts";

/** Enough to fill a screen many times over. A client asks for the rest when it needs it. */
const RECENT_EVENTS = 1500;
/** About as much as is encoded in one go, so that no client's reading keeps the rooms waiting. */
const PAGE_CHARACTERS = 512 * 1024;

/** An open room with its whole journal at hand, so that any client can read on from where it was. */
export class HostedRoom {
  readonly room: Room;
  readonly streams: Streams;
  readonly listeners = new Set<(event: RoomEvent) => void>();
  readonly unsubscribe: () => void;
  usedAt = Date.now();
  readonly #journal: JournalEvent[];
  /** The room's own state runs ahead of its journal while the disk is full, and this one never does. */
  readonly #state: RoomState;
  /** Set while a command is being sent. */
  #refusals: Refusal[] | undefined;

  /** `journal` is all that the room has stored up to this moment. */
  constructor(room: Room, journal: JournalEvent[]) {
    this.room = room;
    this.#journal = journal;
    this.#state = replay(journal);
    this.streams = { steps: new Map(room.snapshot().live), answers: new Map() };
    this.unsubscribe = room.subscribe((event) => this.#hear(event));
  }

  get length(): number {
    return this.#journal.length;
  }

  get lastAt(): number | undefined {
    return this.#journal.at(-1)?.at;
  }

  /** Returns the room's refusals, which concern the sender alone. */
  send(command: Command): Refusal[] {
    const refusals: Refusal[] = [];
    this.#refusals = refusals;
    try {
      this.room.send(command);
    } finally {
      this.#refusals = undefined;
    }
    return refusals;
  }

  arrival(): Arrival {
    const { length } = this.#page(this.length - 1, Math.max(-1, this.length - 1 - RECENT_EVENTS));
    const earlier = this.length - length;
    return {
      name: this.room.name,
      state: packState(this.#state),
      recent: this.#journal.slice(earlier),
      earlier,
      streams: packStreams(this.streams),
      now: Date.now(),
    };
  }

  /** One page of the events from this index on, each as JSON. */
  after(start: number): string[] {
    return this.#page(start, this.length);
  }

  /** One page of the events just before this index, each as JSON. */
  before(end: number): string[] {
    return this.#page(Math.min(end, this.length) - 1, -1).reverse();
  }

  #page(first: number, bound: number): string[] {
    const page: string[] = [];
    for (let at = first, size = 0; at !== bound && size < PAGE_CHARACTERS; at += Math.sign(bound - first)) {
      const json = JSON.stringify(this.#journal[at]);
      page.push(json);
      size += json.length;
    }
    return page;
  }

  #hear(event: RoomEvent): void {
    if (event.type === "error" && this.#refusals) {
      this.#refusals.push(event);
      return;
    }
    if ("at" in event) {
      this.#journal.push(event);
      evolve(this.#state, event);
    }
    evolveStreams(this.streams, event);
    for (const listener of this.listeners) listener(event);
  }
}
