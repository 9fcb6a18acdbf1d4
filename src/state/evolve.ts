import { messageOf, UserError } from "../protocol/errors.ts";
import type { JournalEvent } from "../protocol/events.ts";
import { evolveAgent } from "./evolve-agent.ts";
import { evolveCall } from "./evolve-call.ts";
import { evolveRemark } from "./evolve-remark.ts";
import { evolveRoom } from "./evolve-room.ts";
import { evolveTurn } from "./evolve-turn.ts";
import { newRoomState, type RoomState } from "./room-state.ts";

/** One handler an event type. Together the tables must cover every type, or this file does not compile. */
export type Handlers = {
  [Type in JournalEvent["type"]]: (state: RoomState, event: JournalEvent & { type: Type }) => void;
};

const HANDLERS: Handlers = { ...evolveRoom, ...evolveRemark, ...evolveTurn, ...evolveCall, ...evolveAgent };

/** The only way that a room's state changes, live and in replay. It works in place, so that a step's cost is flat. */
export function evolve(state: RoomState, event: JournalEvent): void {
  (HANDLERS[event.type] as (state: RoomState, event: JournalEvent) => void)(state, event);
}

export function replay(events: Iterable<JournalEvent>): RoomState {
  const state = newRoomState();
  let number = 0;
  for (const event of events) {
    number++;
    try {
      evolve(state, event);
    } catch (cause) {
      throw new UserError(
        `The room's journal does not add up at event ${number} (${event?.type}): ${messageOf(cause)}. The file is untouched: restore a backup, or use another room.`,
        { cause },
      );
    }
  }
  return state;
}
