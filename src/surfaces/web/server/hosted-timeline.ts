import { setImmediate as nextTurn } from "node:timers/promises";
import type { JournalEvent } from "../../../protocol/events.ts";
import { TimelineFold } from "../../../views/timeline/fold.ts";
import { inSlices } from "./slices.ts";

const SPANS_AT_ONCE = 4000;

/** A room's timeline, folded only when a page asks. It is a small part of the journal that the page would fetch. */
export class HostedTimeline {
  readonly #journal: readonly JournalEvent[];
  readonly #fold = new TimelineFold();
  /** The fold must stand still while it is encoded, so one request waits for another. */
  #turn: Promise<unknown> = Promise.resolve();

  /** `journal` grows in place. */
  constructor(journal: readonly JournalEvent[]) {
    this.#journal = journal;
  }

  /** A `SavedFold` as JSON, without the outputs of its spans, which are most of it. */
  saved(): Promise<string> {
    const saving = this.#turn.then(() => this.#save());
    this.#turn = saving.catch(() => {});
    return saving;
  }

  outputOf(span: number): string | undefined {
    return this.#fold.timeline.spans[span]?.text;
  }

  async #save(): Promise<string> {
    await inSlices(this.#journal, this.#fold.timeline.figures.events, (event) => this.#fold.add(event));
    const { timeline, ...rest } = this.#fold.save();
    const parts: string[] = [];
    for (let at = 0; at < timeline.spans.length; at += SPANS_AT_ONCE) {
      await nextTurn();
      const spans = timeline.spans.slice(at, at + SPANS_AT_ONCE);
      parts.push(JSON.stringify(spans.map((span) => (span.text ? { ...span, text: undefined } : span))).slice(1, -1));
    }
    const fields = (value: object): string => JSON.stringify(value).slice(1, -1);
    return `{"timeline":{"spans":[${parts.join(",")}],${fields({ ...timeline, spans: undefined })}},${fields(rest)}}`;
  }
}
