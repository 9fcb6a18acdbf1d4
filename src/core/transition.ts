import type { Fact, JournalEvent, ReplyFormat } from "../protocol/events.ts";
import { evolve } from "../state/evolve.ts";
import type { RoomState } from "../state/room-state.ts";
import type { Effect, Moment, UrgentEffect } from "./io.ts";
import { WORDS, type Words } from "./words.ts";

export interface Output {
  events: JournalEvent[];
  urgent: UrgentEffect[];
  effects: Effect[];
  /** What was thrown, which is always a bug. The events before it have changed the state, and must still be stored. */
  faults: unknown[];
}

/** Gathers what one input leads to. The core changes the state only by emitting facts, so replay equals live state. */
export class Transition implements Output {
  readonly events: JournalEvent[] = [];
  readonly urgent: UrgentEffect[] = [];
  readonly effects: Effect[] = [];
  readonly faults: unknown[] = [];
  readonly state: RoomState;
  readonly moment: Moment;

  constructor(state: RoomState, moment: Moment) {
    this.state = state;
    this.moment = moment;
  }

  /** Stock answers, in the user's language. */
  get words(): Words {
    return WORDS[this.state.settings.language];
  }

  emit(fact: Fact): void {
    const event = { ...fact, at: this.moment.at };
    evolve(this.state, event);
    this.events.push(event);
  }

  attempt(work: () => void): void {
    try {
      work();
    } catch (fault) {
      this.faults.push(fault);
    }
  }

  reply(remark: string, text: string, format?: ReplyFormat): void {
    this.emit({ type: "reply", remark, text, by: "room", format });
  }

  /** Tells how a slash command went. */
  report(remark: string, { ok, text }: Outcome, format?: ReplyFormat): void {
    if (text) this.emit({ type: "reply", remark, text, by: "room", format, failed: !ok || undefined });
  }
}

/** How a command went, in words for the user. */
export interface Outcome {
  ok: boolean;
  text?: string;
}

export function done(text?: string): Outcome {
  return { ok: true, text };
}

export function refused(text: string): Outcome {
  return { ok: false, text };
}
