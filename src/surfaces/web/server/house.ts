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
/** How soon a client that looks at a closed room learns what another Posy has done in it. */
const FOLLOW_MS = 500;

/** A room with what its journal held before its greeting. */
type Opened = Promise<{ room: Room; history: JournalEvent[] }>;

/** A room on disk. */
export interface StoredRoom {
  /** All that its journal holds by now. It takes no lock and changes nothing. */
  read(): Promise<JournalEvent[]>;
  open(): Opened;
}

/** Where a server's rooms come from. */
export interface RoomSource {
  list(): Omit<RoomEntry, "activity">[];
  find(name: string): StoredRoom | undefined;
  create(name?: string): Opened;
  /** How long a room with no work and no client is held. */
  restMs?: number;
}

/** The rooms that a server holds. It only reads one until somebody has a word for it, and lets go of unused ones. */
export class House {
  readonly #source: RoomSource | undefined;
  readonly #held = new Map<string, HostedRoom>();
  /** Those of them that are not open. */
  readonly #stored = new WeakMap<HostedRoom, StoredRoom>();
  /** The last task in each room's line. */
  readonly #lines = new Map<string, Promise<unknown>>();
  readonly #sweeper: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(source?: RoomSource) {
    this.#source = source;
    this.#sweeper = source && setInterval(() => this.#sweep(source.restMs ?? REST_MS), FOLLOW_MS).unref();
  }

  get names(): string[] {
    return [...this.#held.keys()];
  }

  /** Takes in a room that is open already, with all that its journal holds at this moment. */
  host(room: Room, journal: JournalEvent[]): HostedRoom {
    const hosted = this.#hostedRoom(room.name);
    hosted.attach(room, journal);
    this.#held.set(room.name, hosted);
    return hosted;
  }

  list(): RoomList {
    const rooms = new Map<string, RoomEntry>();
    for (const entry of this.#source?.list() ?? []) rooms.set(entry.name, { ...entry, activity: "resting" });
    for (const [name, hosted] of this.#held) rooms.set(name, entryOf(hosted, rooms.get(name)));
    return {
      rooms: [...rooms.values()].sort((one, other) => (other.lastAt ?? 0) - (one.lastAt ?? 0)),
      canCreate: this.#source !== undefined,
    };
  }

  /** A room to look at. If it is closed and at rest, it stays closed. */
  find(name: string): Promise<HostedRoom> {
    return this.#inTurn(name, async () => {
      const hosted = await this.#read(name);
      if (!hosted) throw new HTTPException(404, { message: `This server has no room "${name}".` });
      return hosted;
    });
  }

  /** An open room. A name that is taken gives that room. */
  create(name?: string): Promise<HostedRoom> {
    return this.#inTurn(name ?? `\0${Math.random()}`, async () => {
      const hosted = name === undefined ? undefined : await this.#read(name);
      if (hosted) return this.#open(hosted);
      if (!this.#source) throw new HTTPException(403, { message: "This server shares one room, and opens no other." });
      this.#checkSpace();
      const { room, history } = await this.#source.create(name);
      return this.host(room, history.concat(greetingOf(room)));
    });
  }

  /** A room that was lent to the house stays open. */
  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#sweeper);
    await Promise.all(this.#lines.values());
    await Promise.all([...this.#held.values()].map((hosted) => this.#letGo(hosted)));
  }

  #hostedRoom(name: string): HostedRoom {
    return new HostedRoom(name, () => this.create(name));
  }

  async #read(name: string): Promise<HostedRoom | undefined> {
    const held = this.#held.get(name);
    const stored = held ? this.#stored.get(held) : this.#source?.find(name);
    if (held) held.usedAt = Date.now();
    if (!stored) return held;
    if (!held) this.#checkSpace();
    const hosted = held ?? this.#hostedRoom(name);
    try {
      await hosted.catchUp(await stored.read());
    } catch (error) {
      this.#held.delete(name);
      throw error;
    }
    this.#stored.set(hosted, stored);
    this.#held.set(name, hosted);
    // Work that the journal leaves unfinished either goes on in another Posy, or died and needs recovery.
    if (!held && !hosted.isAtRest) await this.#open(hosted).catch(() => {});
    return hosted;
  }

  async #open(hosted: HostedRoom): Promise<HostedRoom> {
    const stored = this.#stored.get(hosted);
    if (!stored) return hosted;
    const { room, history } = await stored.open();
    hosted.attach(room, history.concat(greetingOf(room)));
    this.#stored.delete(hosted);
    return hosted;
  }

  #checkSpace(): void {
    if (new Set([...this.#held.keys(), ...this.#lines.keys()]).size > SERVER_LIMITS.openRooms)
      throw new HTTPException(429, {
        message: `${SERVER_LIMITS.openRooms} rooms are open, which is the most. Leave one, or wait for its work to end.`,
      });
  }

  async #letGo(hosted: HostedRoom): Promise<void> {
    this.#held.delete(hosted.name);
    if (this.#source) await hosted.room?.close();
    hosted.unsubscribe?.();
  }

  /** A room is read, opened or closed by one task at a time. */
  #inTurn<Result>(name: string, task: () => Promise<Result>): Promise<Result> {
    if (this.#closed) return Promise.reject(new HTTPException(503, { message: "The server is stopping." }));
    const result = (this.#lines.get(name) ?? Promise.resolve()).then(task);
    const leave = (): unknown => this.#lines.get(name) === last && this.#lines.delete(name);
    const last: Promise<unknown> = result.then(leave, leave);
    this.#lines.set(name, last);
    return result;
  }

  /** A room that is let go costs no memory, and can be opened in a terminal. */
  #sweep(restMs: number): void {
    for (const [name, hosted] of this.#held) {
      if (this.#lines.has(name)) continue;
      const unusedMs = Date.now() - Math.max(hosted.usedAt, hosted.lastAt ?? 0);
      if (hosted.listeners.size > 0) {
        if (!hosted.room) this.find(name).catch(() => {});
      } else if (unusedMs >= restMs && (!hosted.room || hosted.isAtRest))
        void this.#inTurn(name, () => this.#letGo(hosted));
    }
  }
}

function greetingOf(room: Room): JournalEvent[] {
  return room.greeting.filter((event) => "at" in event);
}

function entryOf(hosted: HostedRoom, stored?: RoomEntry): RoomEntry {
  const snapshot = hosted.snapshot();
  const { opening, executors } = snapshot.state;
  const needsUser = flatten(taskTree(snapshot)).some(({ phase }) => ["approval", "question", "failed"].includes(phase));
  return {
    name: hosted.name,
    workspace: opening?.workspace,
    title: stored?.title ?? executors.get(MAIN)?.task?.title,
    lastAt: hosted.lastAt,
    activity: needsUser ? "needs-you" : statusLine(snapshot) ? "working" : "resting",
  };
}
