import type { Language } from "../../protocol/settings.ts";
import type { Span, Timeline } from "../../views/timeline/model.ts";

export interface RoomTimeline extends Timeline {
  room: string;
  language: Language;
}

/** The element of the page that holds the timeline. */
export const DATA_ID = "timeline-data";
/** The element that holds its spans' outputs. They are most of the data, and are parsed only when one is picked. */
export const OUTPUTS_ID = "timeline-outputs";

export function withoutOutputs(spans: Span[]): Span[] {
  return spans.map((span) => (span.text ? { ...span, text: undefined } : span));
}

export function timelineJson(timeline: RoomTimeline): string {
  return `${JSON.stringify({ format: "posy-timeline", version: 1, ...timeline })}\n`;
}
