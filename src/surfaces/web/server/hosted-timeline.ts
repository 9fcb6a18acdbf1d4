import { setImmediate as nextTurn } from "node:timers/promises";
import type { JournalEvent } from "../../../protocol/events.ts";
import { TimelineFold } from "../../../views/timeline/fold.ts";
import type { Timeline } from "../../../views/timeline/model.ts";
import { withoutOutputs } from "../../timeline/json.ts";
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
  saved(): Promise<Buffer<ArrayBuffer>> {
    const saving = this.#turn.then(() => this.#save());
    this.#turn = saving.catch(() => {});
    return saving;
  }

  outputOf(span: number): string | undefined {
    return this.#fold.timeline.spans[span]?.text;
  }

  async #save(): Promise<Buffer<ArrayBuffer>> {
    await inSlices(this.#journal, this.#fold.timeline.figures.events, (event) => this.#fold.add(event));
    const { timeline, ...rest } = this.#fold.save();
    const parts: Buffer[] = [];
    for (const piece of pieces(timeline, rest)) {
      await nextTurn();
      parts.push(Buffer.from(piece));
    }
    return Buffer.concat(parts);
  }
}

function* pieces({ spans, ...timeline }: Timeline, rest: object): Generator<string> {
  const inside = (value: object): string => JSON.stringify(value).slice(1, -1);
  yield `{${inside(rest)},"timeline":{`;
  for (const [name, value] of Object.entries(timeline)) yield `${inside({ [name]: value })},`;
  yield '"spans":[';
  for (let at = 0; at < spans.length; at += SPANS_AT_ONCE)
    yield (at > 0 ? "," : "") + inside(withoutOutputs(spans.slice(at, at + SPANS_AT_ONCE)));
  yield "]}}";
}
