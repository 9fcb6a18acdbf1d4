import { messageOf } from "../protocol/errors.ts";
import type { RoomEvent } from "../protocol/events.ts";

type Listener = (event: RoomEvent) => void;

/** A room's subscribers. None can hold up the room, or keep an event from another. */
export class Audience {
  /** What was worth keeping before the first one came. */
  readonly greeting: RoomEvent[] = [];
  readonly #listeners = new Set<Listener>();
  readonly #faulty = new WeakSet<Listener>();
  #attended = false;

  subscribe(listener: Listener): () => void {
    this.#attended = true;
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  publish(event: RoomEvent): void {
    if (!this.#attended && ("at" in event || event.type === "error")) this.greeting.push(event);
    const messages: string[] = [];
    for (const listener of this.#listeners) {
      try {
        listener(event);
      } catch (error) {
        if (!this.#faulty.has(listener)) messages.push(`A listener failed on "${event.type}": ${messageOf(error)}`);
        this.#faulty.add(listener);
      }
    }
    for (const message of messages) this.publish({ type: "error", message });
  }
}
