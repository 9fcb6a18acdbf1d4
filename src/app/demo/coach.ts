import type { ActKind } from "../../protocol/verdict.ts";
import type { RoomState } from "../../state/room-state.ts";
import { DEMO_SCRIPT } from "./script.ts";

const LESSONS = ["status", "redirect", "supplement", "stop"] as const satisfies ActKind[];

/** Suggests the next thing to try. A lesson is learnt by any words that were taken for its act while work ran. */
export function coach({ remarks, executors, settings }: RoomState): string {
  const script = DEMO_SCRIPT[settings.language];
  const tried = [...remarks.values()]
    .filter(({ scene }) => scene.steps.length > 0)
    .flatMap(({ takenFor = [] }) => takenFor.map(({ kind }) => kind));
  const lesson = LESSONS.find((kind) => !tried.includes(kind));
  if (!lesson) return script.coach.done;
  if (![...executors.values()].some(({ turn }) => turn)) return script.coach.task(script.task);
  return `${LESSONS.indexOf(lesson) + 1}/${LESSONS.length}  ${script.coach[lesson](script[lesson])}`;
}
