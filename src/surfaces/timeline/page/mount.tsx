import { render } from "preact";
import type { JournalEvent } from "../../../protocol/events.ts";
import type { Language } from "../../../protocol/settings.ts";
import { TimelineFold } from "../../../views/timeline/fold.ts";
import type { SavedFold } from "../../../views/timeline/saved.ts";
import { COLOUR_VARIABLES } from "./colours.ts";
import { Explorer } from "./explorer.tsx";

/** How often running work is drawn longer. */
const GROW_MS = 250;

export interface LiveTimeline {
  /** Journal events in order, from the first that it lacks, each once. It redraws at most once a frame. */
  add(events: Iterable<JournalEvent>): void;
  setLanguage(language: Language): void;
  unmount(): void;
}

interface Options {
  room: string;
  language: Language;
  /** Where to go on from. By default, the room's start. */
  saved?: SavedFold;
  /** Fetches an output that `saved` leaves out, by its span's place. */
  outputOf?(span: number): Promise<string | undefined>;
}

/** Puts a timeline that follows a running room into `host`, whose width and `color-scheme` it takes. */
export function mountTimeline(host: HTMLElement, options: Options): LiveTimeline {
  const fold = new TimelineFold(options.saved);
  let { language } = options;
  let frame: number | undefined;

  const draw = (): void => {
    frame = undefined;
    render(
      <div class="posy-timeline" style={COLOUR_VARIABLES}>
        <Explorer
          key={fold.timeline.start}
          timeline={fold.timeline}
          room={options.room}
          language={language}
          outputOf={options.outputOf}
          live={{ now: fold.isWorking() ? Date.now() : undefined }}
        />
      </div>,
      host,
    );
  };
  const redraw = (): void => {
    frame ??= requestAnimationFrame(draw);
  };
  const growing = setInterval(() => fold.isWorking() && host.offsetWidth > 0 && redraw(), GROW_MS);
  redraw();

  return {
    add(events): void {
      for (const event of events) fold.add(event);
      redraw();
    },
    setLanguage(next): void {
      language = next;
      redraw();
    },
    unmount(): void {
      clearInterval(growing);
      if (frame !== undefined) cancelAnimationFrame(frame);
      render(null, host);
    },
  };
}
