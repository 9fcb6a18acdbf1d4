import { nextDeadline, reduce } from "../core/index.ts";
import type { Effect, Input, Moment } from "../core/io.ts";
import { preview } from "../core/room/hear.ts";
import { triageContext } from "../core/room/scene.ts";
import type { Command, Draft } from "../protocol/commands.ts";
import { messageOf } from "../protocol/errors.ts";
import type { JournalEvent, LiveEvent, Opening, RoomEvent } from "../protocol/events.ts";
import type { Tool } from "../protocol/tool.ts";
import { evolveLive, type LiveSteps } from "../state/live.ts";
import { waitsForUser } from "../state/queries.ts";
import type { Preview, Room, Snapshot } from "../state/room.ts";
import type { RoomState } from "../state/room-state.ts";
import { Audience } from "./audience.ts";
import { faultEvent, Performer } from "./performer.ts";
import type { Ports } from "./ports.ts";
import { redact } from "./redact.ts";

const PULSE_MS = 2000;
const RETRY_MS = 500;
/** Node fires a longer timer at once. */
const LONGEST_ALARM_MS = 2 ** 31 - 1;
/** Longer than any tool takes to end its processes by force. */
const CLOSE_MS = 3000;

/** The one input queue. It journals what the core decides, and only then tells anyone or starts anything. */
export class Runtime implements Room {
  readonly name: string;
  readonly #state: RoomState;
  readonly #ports: Ports;
  readonly #performer: Performer;
  readonly #live: LiveSteps = new Map();
  readonly #audience = new Audience();
  readonly greeting: readonly RoomEvent[] = this.#audience.greeting;
  readonly #inputs: Input[] = [];
  /** Decided but not yet on disk. It outlasts one pass only while the journal cannot be written. */
  #unstored: { events: JournalEvent[]; effects: Effect[] } = { events: [], effects: [] };
  #cannotStore = false;
  #faulted = false;
  #draining = false;
  #phase: "open" | "closing" | "closed" = "open";
  #closing: Promise<void> | undefined;
  #waiters: { isOver(): boolean; resolve(): void }[] = [];
  #alarm: NodeJS.Timeout | undefined;
  readonly #pulse = setInterval(() => this.#beat(), PULSE_MS).unref();

  constructor(name: string, state: RoomState, ports: Ports) {
    this.name = name;
    this.#state = state;
    this.#ports = ports;
    this.#performer = new Performer(ports, {
      submit: (input) => this.#submit(input),
      show: (event) => this.#show(event),
      snapshot: () => this.snapshot(),
    });
  }

  /** Recovers whatever the last Posy left unfinished. Nothing else may be sent before this. */
  open(opening: Opening, news: string[] = [], agent?: string): void {
    this.#submit({ type: "open", opening, agent });
    for (const text of news) this.announce(text);
  }

  announce(text: string): void {
    this.#submit({ type: "news", text });
  }

  /** Replaces the executors' tools, from their next request on. */
  equip(tools: Tool[]): void {
    this.#ports.tools = tools;
    this.#submit({ type: "equipped", tools: tools.map(({ spec }) => spec) });
  }

  send(command: Command): void {
    if (this.#phase === "open") this.#submit({ type: "command", command });
    else this.#show({ type: "error", message: "The room is closed.", id: "id" in command ? command.id : undefined });
  }

  subscribe(listener: (event: RoomEvent) => void): () => void {
    return this.#audience.subscribe(listener);
  }

  snapshot(): Snapshot {
    return { state: this.#state, live: this.#live, now: Date.now() };
  }

  async preview(draft: Draft): Promise<Preview | undefined> {
    return preview(this.#state, this.#moment(), draft);
  }

  leave(): Promise<void> {
    this.#submit({ type: "leave" });
    return this.#until(() => waitsForUser(this.#state) || this.#cannotStore || this.#phase === "closed");
  }

  close(): Promise<void> {
    this.#closing ??= this.#shutDown();
    return this.#closing;
  }

  async #shutDown(): Promise<void> {
    this.#phase = "closing";
    this.#submit({ type: "close" });
    await new Promise<void>((resolve) => {
      const limit = setTimeout(resolve, CLOSE_MS);
      void this.#until(() => this.#state.calls.size === 0 && this.#state.idle).then(() => resolve(clearTimeout(limit)));
    });
    this.#phase = "closed";
    clearTimeout(this.#alarm);
    clearInterval(this.#pulse);
    this.#ports.journal.close();
    this.#wake();
  }

  #submit(input: Input): void {
    if (this.#phase === "closed") return;
    this.#inputs.push(redact(input, this.#ports.keys));
    if (this.#draining) return;
    this.#draining = true;
    try {
      while (this.#inputs.length > 0) {
        for (const next of this.#inputs.splice(0)) this.#decide(next);
        this.#commit();
      }
    } finally {
      this.#draining = false;
    }
    this.#setAlarm();
    this.#wake();
  }

  #moment(): Moment {
    const { keys, triage } = this.#ports;
    // A key that was streamed in pieces is whole only here.
    const live: Moment["live"] = { get: (step) => this.#live.get(step) && redact(this.#live.get(step), keys) };
    return { at: Date.now(), live, read: (text, context) => triage.read(text, context) };
  }

  #decide(input: Input): void {
    const { events, urgent, effects, faults } = reduce(this.#state, input, this.#moment());
    for (const effect of urgent) this.#performer.performAtOnce(effect);
    const id = input.type === "command" && "id" in input.command ? input.command.id : undefined;
    // A fault that every tick meets again is reported once.
    if (!this.#faulted || input.type !== "tick") for (const fault of faults) this.#show(faultEvent(fault, id));
    this.#faulted = faults.length > 0;
    for (const event of events) evolveLive(this.#live, event);
    this.#unstored.events.push(...events);
    this.#unstored.effects.push(...effects);
  }

  #commit(): void {
    const { events, effects } = this.#unstored;
    try {
      this.#ports.journal.append(events);
    } catch (error) {
      const reported = this.#cannotStore;
      this.#cannotStore = true;
      if (!reported)
        this.#show({
          type: "error",
          message: `${messageOf(error)} Until then nothing new starts and nothing is acknowledged, but a stop still works.`,
        });
      return;
    }
    this.#cannotStore = false;
    this.#unstored = { events: [], effects: [] };
    for (const event of events) this.#audience.publish(event);
    for (const effect of effects) this.#performer.perform(effect);
    if (events.length > 0) this.#ports.triage.anticipate?.(() => triageContext(this.#state));
  }

  #setAlarm(): void {
    clearTimeout(this.#alarm);
    const due = nextDeadline(this.#state);
    if (due === undefined && !this.#cannotStore) return;
    const latest = this.#cannotStore ? RETRY_MS : LONGEST_ALARM_MS;
    const wait = Math.min(
      Math.max((due ?? Number.POSITIVE_INFINITY) - Date.now(), this.#faulted ? RETRY_MS : 0),
      latest,
    );
    this.#alarm = setTimeout(() => this.#submit({ type: "tick" }), wait);
  }

  #beat(): void {
    const text = this.#ports.reception.pulse(this.snapshot());
    if (text) this.#show({ type: "pulse", text });
  }

  #show(event: LiveEvent): void {
    const shown = redact(event, this.#ports.keys);
    evolveLive(this.#live, shown);
    this.#audience.publish(shown);
  }

  #until(isOver: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      this.#waiters.push({ isOver, resolve });
      if (!this.#draining) this.#wake();
    });
  }

  #wake(): void {
    const over = this.#waiters.filter((waiter) => waiter.isOver());
    this.#waiters = this.#waiters.filter((waiter) => !over.includes(waiter));
    for (const { resolve } of over) resolve();
  }
}
