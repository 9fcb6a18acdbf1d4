import { textOf } from "../../protocol/model.ts";
import { headline } from "../../protocol/text.ts";
import type { Call, Executor, Remark, RoomState } from "../../state/room-state.ts";
import { unreadRemarks } from "../../views/queue.ts";

const SETTLED_REMARK_CHARACTERS = 80;

export interface PackedState extends Omit<RoomState, "executors" | "calls" | "remarks"> {
  executors: Executor[];
  calls: Call[];
  remarks: Remark[];
}

/** A room's state as JSON, without the bulk that only its models are shown. Every later event still folds into it. */
export function packState(state: RoomState): PackedState {
  const unread = new Set(unreadRemarks(state));
  return {
    ...state,
    executors: [...state.executors.values()].map(abridgeExecutor),
    calls: [...state.calls.values()],
    remarks: [...state.remarks.values()].map((remark) => (unread.has(remark) ? remark : abridgeRemark(remark))),
  };
}

export function unpackState({ executors, calls, remarks, ...rest }: PackedState): RoomState {
  return {
    ...rest,
    executors: new Map(executors.map((executor) => [executor.name, executor])),
    calls: new Map(calls.map((call) => [call.id, call])),
    remarks: new Map(remarks.map((remark) => [remark.id, remark])),
  };
}

function abridgeExecutor(executor: Executor): Executor {
  const lastSaid = executor.history.findLast((message) => message.role === "assistant" && textOf(message) !== "");
  return {
    ...executor,
    system: undefined,
    history: lastSaid ? [lastSaid] : [],
    task: executor.task && { ...executor.task, words: [] },
  };
}

/** Its whole text is in the event that accepted it, which is where a transcript reads it. */
function abridgeRemark(remark: Remark): Remark {
  return {
    ...remark,
    text: headline(remark.text, SETTLED_REMARK_CHARACTERS),
    images: undefined,
    hearing: undefined,
    scene: { ...remark.scene, steps: [] },
  };
}
