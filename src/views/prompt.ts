import { awaitedApprovals, isUnfinished } from "../state/queries.ts";
import type { RoomState } from "../state/room-state.ts";

export const PLACEHOLDERS = {
  en: {
    idle: "Give a task, or ask a question",
    busy: "Say anything. It keeps working",
    held: 'Say "continue", or give a new order',
    answer: "Type your answer",
    approval: "Or say what to do instead",
  },
  zh: {
    idle: "派个活，或问个问题",
    busy: "随时插话，活不会停",
    held: "说“继续”，或者给个新指令",
    answer: "输入你的回答",
    approval: "或者直接说该怎么做",
  },
};

export function isWorking({ executors }: RoomState): boolean {
  return [...executors.values()].some(({ turn }) => turn !== undefined);
}

/** What an empty editor invites the user to do. */
export function placeholderFor(state: RoomState): string {
  const placeholder = PLACEHOLDERS[state.settings.language];
  const executors = [...state.executors.values()];
  if (awaitedApprovals(state).length > 0) return placeholder.approval;
  if (executors.some(({ question }) => question)) return placeholder.answer;
  if (executors.some((executor) => executor.latch && (executor.turn || isUnfinished(executor))))
    return placeholder.held;
  return isWorking(state) ? placeholder.busy : placeholder.idle;
}
