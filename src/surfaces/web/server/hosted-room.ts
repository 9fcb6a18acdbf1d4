import type { Command } from "../../../protocol/commands.ts";
import { messageOf } from "../../../protocol/errors.ts";
import type { JournalEvent, RoomEvent } from "../../../protocol/events.ts";
import { evolve, replay } from "../../../state/evolve.ts";
import type { Room, Snapshot } from "../../../state/room.ts";
import { newRoomState } from "../../../state/room-state.ts";
import { packState } from "../packed-state.ts";
import { evolveStreams, packStreams, type Streams } from "../streams.ts";
import type { Arrival, Refusal } from "../wire.ts";
import { HostedTimeline } from "./hosted-timeline.ts";
import { inSlices } from "./slices.ts";

/** Enough to fill a screen many times over. A client asks for the rest when it needs it. */
const RECENT_EVENTS = 1500;
/** About as much as is encoded in one go, so that no client's reading keeps the rooms waiting. */
const PAGE_CHARACTERS = 512 * 1024;

const LET_GO = "The server has had to read this room anew. Join it again.";

/** A room, open or not, with its whole journal at hand, so that any client can read on from where it was. */
export class HostedRoom {
  readonly name: string;
  /** Undefined while it is only looked at. */
  room: Room | undefined;
  unsubscribe: (() => void) | undefined;
  readonly streams: Streams = { steps: new Map(), answers: new Map() };
  readonly listeners = new Set<(event: RoomEvent) => void>();
  usedAt = Date.now();
  readonly #journal: JournalEvent[] = [];
  readonly timeline = new HostedTimeline(this.#journal);
  /** The room's own state runs ahead of its journal while the disk is full, and this one never does. */
  readonly #state = newRoomState();
  readonly #open: () => Promise<unknown>;
  /** Comes to the reason why it did not open. */
  #opening: Promise<string> | undefined;
  /** Set while a command is being sent. */
  #refusals: Refusal[] | undefined;

  /** `open` is to call `attach`. */
  constructor(name: string, open: () => Promise<unknown>) {
    this.name = name;
    this.#open = open;
  }

  /** Takes in what it lacks of the journal of a room that is not open here. */
  async catchUp(journal: JournalEvent[]): Promise<void> {
    await inSlices(journal, this.length, (event) => this.#hear(event)).catch((error) => {
      // That fails too, with words that name the event.
      replay(journal);
      throw error;
    });
  }

  /** `journal` is all that the room has stored up to this moment. */
  attach(room: Room, journal: JournalEvent[]): void {
    for (const event of journal.slice(this.length)) this.#hear(event);
    this.room = room;
    this.streams.steps = new Map(room.snapshot().live);
    this.unsubscribe = room.subscribe((event) => this.#hear(event));
  }

  /** Acts at once if the room is open. If not, it is opened first, and those who wait for that act in order. */
  whenOpen(act: (trouble?: string) => void): void {
    if (this.room) {
      act();
      return;
    }
    this.#opening ??= this.#open()
      .then(() => LET_GO, messageOf)
      .finally(() => {
        this.#opening = undefined;
      });
    void this.#opening.then((trouble) => act(this.room ? undefined : trouble));
  }

  snapshot(): Snapshot {
    return this.room?.snapshot() ?? { state: this.#state, live: this.streams.steps, now: Date.now() };
  }

  get isAtRest(): boolean {
    const { idle, calls, pending, answering } = this.snapshot().state;
    return idle && calls.size + pending.length + answering.length === 0;
  }

  get length(): number {
    return this.#journal.length;
  }

  get lastAt(): number | undefined {
    return this.#journal.at(-1)?.at;
  }

  /** For an open room. Returns its refusals, which concern the sender alone. */
  send(command: Command): Refusal[] {
    const refusals: Refusal[] = [];
    this.#refusals = refusals;
    try {
      this.room?.send(command);
    } finally {
      this.#refusals = undefined;
    }
    return refusals;
  }

  arrival(): Arrival {
    const { length } = this.#page(this.length - 1, Math.max(-1, this.length - 1 - RECENT_EVENTS));
    const earlier = this.length - length;
    return {
      name: this.name,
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
