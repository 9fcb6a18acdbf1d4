import type { LiveEvent, RoomEvent } from "../../protocol/events.ts";
import type { RemarkId, StepId } from "../../protocol/ids.ts";
import { evolveLive, type LiveStep, type LiveSteps } from "../../state/live.ts";
import type { RoomState } from "../../state/room-state.ts";

/** All that live events have shown and no journal event has yet replaced. */
export interface Streams {
  steps: LiveSteps;
  /** The answers that reception is writing. */
  answers: Map<RemarkId, string>;
}

export interface PackedStreams {
  steps: [StepId, LiveStep][];
  answers: [RemarkId, string][];
}

export function packStreams({ steps, answers }: Streams): PackedStreams {
  return { steps: [...steps], answers: [...answers] };
}

export function evolveStreams({ steps, answers }: Streams, event: RoomEvent): void {
  evolveLive(steps, event);
  if (event.type === "reply-delta") answers.set(event.remark, (answers.get(event.remark) ?? "") + event.text);
  if (event.type === "reply" || event.type === "answered") answers.delete(event.remark);
}

/** The live events that bring someone who has seen `seen` up to `latest`. What was seen of a text is its start. */
export function missedEvents(state: RoomState, latest: PackedStreams, seen?: Streams): LiveEvent[] {
  const ofSteps = latest.steps.flatMap(([step, { text, progress }]): LiveEvent[] =>
    state.calls.has(step)
      ? [
          { type: "output", step, tail: text },
          { type: "progress", step, fraction: progress },
        ]
      : [{ type: "delta", step, text: text.slice(seen?.steps.get(step)?.text.length) }],
  );
  const ofAnswers = latest.answers.map(
    ([remark, text]): LiveEvent => ({
      type: "reply-delta",
      remark,
      text: text.slice(seen?.answers.get(remark)?.length),
    }),
  );
  return [...ofSteps, ...ofAnswers].filter((event) => !("text" in event) || event.text !== "");
}
