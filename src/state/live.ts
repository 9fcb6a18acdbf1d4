import type { RoomEvent } from "../protocol/events.ts";
import type { StepId } from "../protocol/ids.ts";

/** What a running step has shown so far. None of it is journalled. */
export interface LiveStep {
  /** A command's latest output, or the text that a model has streamed. */
  text: string;
  progress?: number;
}

export type LiveSteps = Map<StepId, LiveStep>;

export function evolveLive(live: LiveSteps, event: RoomEvent): void {
  switch (event.type) {
    case "delta":
      live.set(event.step, { text: (live.get(event.step)?.text ?? "") + event.text });
      break;
    case "output":
      live.set(event.step, { ...live.get(event.step), text: event.tail });
      break;
    case "progress":
      live.set(event.step, { text: live.get(event.step)?.text ?? "", progress: event.fraction });
      break;
    case "call-ended":
      if (event.outcome !== "backgrounded") live.delete(event.step);
      break;
    case "job-ended":
    case "shell-ended":
    case "responded":
    case "compacted":
    case "request-failed":
    case "request-dropped":
      live.delete(event.step);
      break;
  }
}
