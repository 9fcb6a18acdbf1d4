import type { Language } from "../../protocol/settings.ts";
import type { Timeline } from "../../views/timeline/model.ts";

export interface RoomTimeline extends Timeline {
  room: string;
  language: Language;
}

/** The element of the page that holds the timeline. */
export const DATA_ID = "timeline-data";

export function timelineJson(timeline: RoomTimeline): string {
  return `${JSON.stringify({ format: "posy-timeline", version: 1, ...timeline })}\n`;
}
