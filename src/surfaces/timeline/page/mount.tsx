import type { JournalEvent } from "../../../protocol/events.ts";
import type { Language } from "../../../protocol/settings.ts";

export interface LiveTimeline {
  /** Journal events in order, from the room's first, each once. It redraws at most once a frame. */
  add(events: Iterable<JournalEvent>): void;
  setLanguage(language: Language): void;
  unmount(): void;
}

export type MountTimeline = (host: HTMLElement, options: { room: string; language: Language }) => LiveTimeline;
