import type { Command, Draft } from "../../../protocol/commands.ts";
import type { JournalEvent, RoomEvent } from "../../../protocol/events.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { evolve } from "../../../state/evolve.ts";
import { awaitedApprovals } from "../../../state/queries.ts";
import type { Preview, Room, Snapshot } from "../../../state/room.ts";
import type { RoomState } from "../../../state/room-state.ts";
import { isUsersTurn } from "../../../views/rest.ts";
import { packCommand } from "../packed-command.ts";
import { unpackState } from "../packed-state.ts";
import { evolveStreams, missedEvents, packStreams, type Streams } from "../streams.ts";
import { type Arrival, PREVIEW_CHARACTERS, type ServerMessage } from "../wire.ts";
import type { Api } from "./api.ts";
import { type Connection, type Dial, Line } from "./line.ts";
import { describeConnection } from "./words.ts";

const CLOSE_MS = 1000;
const PASTE_STAND_IN = "\ufffc";
const TOO_LARGE = `That comes to over ${LIMITS.lineBytes / 2 ** 20} MB and was not sent. Save it to a file and name the file instead.`;

export async function joinRoom(api: Api, name: string, dial: Dial): Promise<RemoteRoom> {
  return new RemoteRoom(api, await api.arrive(name), dial);
}

/** A room in another process, for the page and the terminal alike. It folds the same events into the same state. */
export class RemoteRoom implements Room {
  readonly name: string;
  /** The end of the journal, up to this moment. It grows in place, and `loadEarlier` replaces it. */
  history: JournalEvent[];
  /** How many of the journal's events come before `history`. */
  earlier: number;
  readonly api: Api;
  readonly #state: RoomState;
  readonly #streams: Streams;
  readonly #line: Line;
  readonly #listeners = new Set<(event: RoomEvent) => void>();
  readonly #watchers = new Set<() => void>();
  /** How far the server's clock is ahead of this one. */
  #skew: number;
  #isCurrent = false;
  #told: Connection["state"] = "joined";
  #loading: Promise<unknown> = Promise.resolve();
  #previewing = { number: 0, resolve: (_preview?: Preview): void => {} };

  constructor(api: Api, { name, state, recent, earlier, streams, now }: Arrival, dial: Dial) {
    this.name = name;
    this.history = recent;
    this.earlier = earlier;
    this.api = api;
    this.#state = unpackState(state);
    this.#streams = { steps: new Map(streams.steps), answers: new Map(streams.answers) };
    this.#skew = now - Date.now();
    this.#line = new Line(api, name, dial, {
      heard: () => this.earlier + this.history.length,
      hear: (message) => this.#hear(message),
      changed: () => this.#changed(),
    });
  }

  /** What is being written or printed at this moment, which `history` does not hold. */
  get greeting(): RoomEvent[] {
    return missedEvents(this.#state, packStreams(this.#streams));
  }

  get connection(): Connection {
    return this.#line.connection;
  }

  /** The commands that the room is not yet known to have taken. */
  get unconfirmed(): readonly Command[] {
    return this.#line.unconfirmed;
  }

  send(command: Command): void {
    const id = "id" in command ? command.id : undefined;
    const { connection } = this;
    if (connection.state === "ended")
      this.#publish({ type: "error", id, message: connection.error?.message ?? "The room has been left." });
    else if (isTooLarge(command)) this.#publish({ type: "error", id, message: TOO_LARGE });
    else this.#line.command(command);
  }

  subscribe(listener: (event: RoomEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Calls back after each batch of events, and when anything else here changes. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  snapshot(): Snapshot {
    return { state: this.#state, live: this.#streams.steps, now: Date.now() + this.#skew };
  }

  /** Only the latest draft is answered. A paste stays here, since triage does not read it. */
  preview({ text, pasted = [] }: Draft): Promise<Preview | undefined> {
    const words = pasted.reduce((rest, paste) => rest.replace(paste, PASTE_STAND_IN), text);
    const draft = { text: words, pasted: pasted.map(() => PASTE_STAND_IN) };
    return new Promise((resolve) => {
      this.#previewing.resolve();
      const number = this.#previewing.number + 1;
      this.#previewing = { number, resolve };
      const fits = words !== "" && words.length <= PREVIEW_CHARACTERS;
      if (!fits || !this.#line.send({ type: "preview", number, draft })) resolve(undefined);
    });
  }

  /** Puts this many earlier events before `history`, or all that there are. */
  loadEarlier(count: number): Promise<void> {
    const load = async (): Promise<void> => {
      for (const from = Math.max(0, this.earlier - count); this.earlier > from; ) {
        const events = (await this.api.before(this.name, this.earlier)).slice(from - this.earlier);
        [this.history, this.earlier] = [events.concat(this.history), this.earlier - events.length];
      }
      this.#changed();
    };
    const loading = this.#loading.then(load, load);
    this.#loading = loading;
    return loading;
  }

  redial(): void {
    this.#line.redial();
  }

  /** Others may still be there, so the room is not told: an approval goes on waiting for one of them. */
  leave(): Promise<void> {
    const state = this.#state;
    const awaitsApproval = (): boolean =>
      state.pending.length + state.answering.length === 0 && awaitedApprovals(state).length > 0;
    return this.#until(
      () => this.#isCurrent && this.unconfirmed.length === 0 && (isUsersTurn(state) || awaitsApproval()),
    );
  }

  /** Only the connection ends. The work goes on. */
  async close(): Promise<void> {
    const limit = setTimeout(() => this.#line.end(), CLOSE_MS);
    await this.#until(() => this.unconfirmed.length === 0);
    clearTimeout(limit);
    if (this.connection.state !== "ended") this.#line.end();
  }

  #hear(message: ServerMessage): void {
    switch (message.type) {
      case "events":
        for (const event of message.events) this.#publish(event);
        break;
      case "current":
        this.#isCurrent = true;
        for (const event of missedEvents(this.#state, message.streams, this.#streams)) this.#publish(event);
        break;
      case "taken":
        for (const refusal of message.refusals) this.#publish(refusal);
        break;
      case "previewed":
        if (message.number === this.#previewing.number) this.#previewing.resolve(message.preview);
        break;
      case "beat":
        // A beat that was held up on its way would set the clock back.
        this.#skew = Math.max(this.#skew, message.now - Date.now());
        break;
    }
  }

  #publish(event: RoomEvent): void {
    if ("at" in event) {
      evolve(this.#state, event);
      this.history.push(event);
    }
    evolveStreams(this.#streams, event);
    for (const listener of this.#listeners) listener(event);
  }

  #changed(): void {
    const { connection } = this;
    if (connection.state !== "joined") {
      this.#isCurrent = false;
      this.#previewing.resolve();
    }
    if (connection.state !== "joining" && connection.state !== this.#told) {
      this.#told = connection.state;
      const text = describeConnection(connection, this.#state.settings.language);
      if (text) this.#publish({ type: "pulse", text });
    }
    for (const watcher of this.#watchers) watcher();
  }

  #until(isOver: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!isOver() && this.connection.state !== "ended") return;
        unwatch();
        resolve();
      };
      const unwatch = this.watch(check);
      check();
    });
  }
}

/** The server would hang up on it, and again at each redial. */
function isTooLarge(command: Command): boolean {
  const json = JSON.stringify(packCommand(command));
  const limit = LIMITS.lineBytes - 100;
  return json.length * 3 > limit && new TextEncoder().encode(json).length > limit;
}
