import { HTTPException } from "hono/http-exception";
import type { JournalEvent } from "../../../protocol/events.ts";
import { MAIN } from "../../../protocol/ids.ts";
import type { Room } from "../../../state/room.ts";
import { flatten, taskTree } from "../../../views/activity.ts";
import { statusLine } from "../../../views/status.ts";
import type { RoomEntry, RoomList } from "../wire.ts";
import { HostedRoom } from "./hosted-room.ts";
import { SERVER_LIMITS } from "./limits.ts";

const REST_MS = 30_000;

/** Where a server's rooms come from. */
export interface RoomSource {
  list(): Omit<RoomEntry, "activity">[];
  has(name: string): boolean;
  /** Opens a room, making it if need be. `history` is what its journal held before its greeting. */
  open(name?: string): Promise<{ room: Room; history: JournalEvent[] }>;
  /** How long a room with no work and no client stays open. */
  restMs?: number;
}

/** The rooms that a server holds. With a source, it opens them when asked, and lets go of those that nobody uses. */
export class House {
  readonly #source: RoomSource | undefined;
  readonly #open = new Map<string, HostedRoom>();
  /** Rooms on their way in or out. */
  readonly #moving = new Map<string, Promise<unknown>>();
  readonly #sweeper: NodeJS.Timeout | undefined;

  constructor(source?: RoomSource) {
    const restMs = source?.restMs ?? REST_MS;
    this.#source = source;
    this.#sweeper = source && setInterval(() => this.#closeUnused(restMs), restMs / 2).unref();
  }

  get openNames(): string[] {
    return [...this.#open.keys()];
  }

  /** Takes in a room that is open already, with all that its journal holds at this moment. */
  host(room: Room, journal: JournalEvent[]): HostedRoom {
    const hosted = new HostedRoom(room, journal);
    this.#open.set(room.name, hosted);
    return hosted;
  }

  list(): RoomList {
    const rooms = new Map<string, RoomEntry>();
    for (const entry of this.#source?.list() ?? []) rooms.set(entry.name, { ...entry, activity: "resting" });
    for (const [name, hosted] of this.#open) rooms.set(name, entryOf(hosted, rooms.get(name)));
    return {
      rooms: [...rooms.values()].sort((one, other) => (other.lastAt ?? 0) - (one.lastAt ?? 0)),
      canCreate: this.#source !== undefined,
    };
  }

  /** Only `create` makes a room. */
  async find(name: string): Promise<HostedRoom> {
    if (this.#open.has(name) || this.#moving.has(name) || this.#source?.has(name)) return this.create(name);
    throw new HTTPException(404, { message: `This server has no room "${name}".` });
  }

  /** A name that is taken gives that room. */
  async create(name?: string): Promise<HostedRoom> {
    const key = name ?? `\0${Math.random()}`;
    while (this.#moving.has(key)) await this.#moving.get(key);
    const hosted = this.#open.get(key) ?? (await this.#move(key, this.#bringIn(name)));
    hosted.usedAt = Date.now();
    return hosted;
  }

  /** A room that was lent to the house stays open. */
  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all(this.#moving.values());
    await Promise.all([...this.#open.values()].map((hosted) => this.#letGo(hosted)));
  }

  async #bringIn(name?: string): Promise<HostedRoom> {
    if (!this.#source) throw new HTTPException(403, { message: "This server shares one room, and opens no other." });
    if (this.#open.size + this.#moving.size >= SERVER_LIMITS.openRooms)
      throw new HTTPException(429, {
        message: `${SERVER_LIMITS.openRooms} rooms are open, which is the most. Leave one, or wait for its work to end.`,
      });
    const { room, history } = await this.#source.open(name);
    return this.host(room, history.concat(room.greeting.filter((event) => "at" in event)));
  }

  async #letGo(hosted: HostedRoom): Promise<void> {
    this.#open.delete(hosted.room.name);
    if (this.#source) await hosted.room.close();
    hosted.unsubscribe();
  }

  #move<Result>(name: string, move: Promise<Result>): Promise<Result> {
    const done = (): boolean => this.#moving.delete(name);
    this.#moving.set(name, move.then(done, done));
    return move;
  }

  /** A closed room costs no memory, and can be opened in a terminal. */
  #closeUnused(restMs: number): void {
    for (const [name, hosted] of this.#open) {
      const { idle, calls } = hosted.room.snapshot().state;
      const unusedMs = Date.now() - Math.max(hosted.usedAt, hosted.lastAt ?? 0);
      if (idle && calls.size === 0 && hosted.listeners.size === 0 && unusedMs >= restMs)
        void this.#move(name, this.#letGo(hosted));
    }
  }
}

function entryOf({ room, lastAt }: HostedRoom, stored?: RoomEntry): RoomEntry {
  const snapshot = room.snapshot();
  const { opening, executors } = snapshot.state;
  const needsUser = flatten(taskTree(snapshot)).some(({ phase }) => ["approval", "question", "failed"].includes(phase));
  return {
    name: room.name,
    workspace: opening?.workspace,
    title: stored?.title ?? executors.get(MAIN)?.task?.title,
    lastAt,
    activity: needsUser ? "needs-you" : statusLine(snapshot) ? "working" : "resting",
  };
}
