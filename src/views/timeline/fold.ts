import type { JournalEvent } from "../../protocol/events.ts";
import { foldRemarks } from "./fold-remarks.ts";
import { endStep, endTurn, foldSteps } from "./fold-steps.ts";
import { type Handlers, Ledger, type OpenLane } from "./ledger.ts";
import { RECEPTION_LANE, type Timeline } from "./model.ts";
import { restoreLedger, type SavedFold, saveLedger } from "./saved.ts";

/** A rest longer than this is a gap, which drawings fold. */
export const GAP_MS = 10_000;

const HANDLERS: Handlers = { ...foldRemarks, ...foldSteps };

/** The timeline of a journal, one event at a time. An event's cost does not grow with the room. */
export class TimelineFold {
  readonly #ledger = new Ledger();
  #lastSign = 0;

  /** It goes on from `saved`, whose timeline becomes its own. */
  constructor(saved?: SavedFold) {
    if (!saved) return;
    restoreLedger(this.#ledger, saved);
    this.#lastSign = saved.lastSign;
  }

  /** It shares this fold's timeline, so encode it before the next event. */
  save(): SavedFold {
    return { timeline: this.timeline, open: saveLedger(this.#ledger), lastSign: this.#lastSign };
  }

  /** The same object throughout: `add` changes it in place. */
  get timeline(): Timeline {
    return this.#ledger.timeline;
  }

  add(event: JournalEvent): void {
    const ledger = this.#ledger;
    const { timeline } = ledger;
    timeline.figures.events++;
    const first = timeline.remarks.length + timeline.spans.length + timeline.marks.length === 0;
    if (first) timeline.start = timeline.end = this.#lastSign = event.at;
    const reopened = event.type === "opened" && !first;
    if (reopened) this.#abandonWork();

    const at = Math.max(event.at, timeline.end);
    if (at > timeline.end) {
      if (this.isWorking()) timeline.figures.workingMs += at - timeline.end;
      else if (at - timeline.end > GAP_MS) timeline.gaps.push({ start: timeline.end, end: at });
      this.addSign(at);
      timeline.end = at;
    }
    if (reopened) ledger.mark("reopened", RECEPTION_LANE);
    (HANDLERS[event.type] as ((ledger: Ledger, event: JournalEvent) => void) | undefined)?.(ledger, event);
  }

  /** Tells of a live event, such as a pulse, which no journal holds. It breaks a silence, and changes nothing else. */
  addSign(at: number): void {
    const { figures } = this.timeline;
    if (this.isWorking()) figures.longestSilenceMs = Math.max(figures.longestSilenceMs, at - this.#lastSign);
    this.#lastSign = Math.max(at, this.#lastSign);
  }

  /** Whether anything is going on that does not wait for the user. Background jobs do not count. */
  isWorking(): boolean {
    for (const lane of this.#ledger.busy) if (!this.#waits(lane)) return true;
    return this.#ledger.lane(RECEPTION_LANE).rows.some(Boolean);
  }

  /** A subagent's own lane says whether it works. */
  #waits({ hold, rows: [span] }: OpenLane): boolean {
    const waitsFor = span?.step === undefined ? undefined : this.#ledger.steps.get(span.step)?.waitsFor;
    return hold !== undefined || span?.kind === "approval" || waitsFor === "user" || waitsFor === "subagent";
  }

  /** Whatever is open when a room is opened again died with the last Posy, and was last seen alive at the last event. */
  #abandonWork(): void {
    const ledger = this.#ledger;
    for (const step of ledger.steps.keys()) endStep(ledger, step, "interrupted");
    for (const lane of ledger.busy) endTurn(ledger, lane, "interrupted");
    for (const { rows } of ledger.lanes.values()) for (const span of rows) ledger.finish(span, "interrupted");
  }
}

export function timelineOf(events: Iterable<JournalEvent>): Timeline {
  const fold = new TimelineFold();
  for (const event of events) fold.add(event);
  return fold.timeline;
}
