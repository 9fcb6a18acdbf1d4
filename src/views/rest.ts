import type { RemarkId } from "../protocol/ids.ts";
import { waitsForUser } from "../state/queries.ts";
import type { RoomState } from "../state/room-state.ts";

/** The remark has its receipt, and reception has said all that it will about it. */
export function isDealtWith({ remarks, pending, answering, stops, calls }: RoomState, id: RemarkId): boolean {
  const remark = remarks.get(id);
  if (!remark?.takenFor) return remark?.withdrawn === true;
  return (
    !pending.includes(id) &&
    !answering.includes(id) &&
    ![...stops, ...calls.values()].some((work) => work.remark === id)
  );
}

/** It is the user's turn to speak: all work is over or paused, or an executor waits for an answer in mid-turn. */
export function isUsersTurn(state: RoomState): boolean {
  if (waitsForUser(state)) return true;
  const { pending, answering, stops, executors } = state;
  return (
    pending.length + answering.length + stops.length === 0 &&
    [...executors.values()].some(({ question, turn }) => question && turn)
  );
}
