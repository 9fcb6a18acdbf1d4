import type { CallOutcome, EventOf, ReplyFormat, RoomEvent } from "../protocol/events.ts";
import type { ExecutorName, RemarkId, StepId } from "../protocol/ids.ts";
import { textOf } from "../protocol/model.ts";
import type { Consent } from "../protocol/tool.ts";

interface Placed {
  /** Its place in `items`, which never changes. */
  index: number;
  /** Grows with every change, so that a screen can keep what it drew. */
  version: number;
  at: number;
}

/** What the user said, with reception's answers beside it. `receiptOf` words its receipt from the room's state. */
export interface RemarkItem extends Placed {
  kind: "remark";
  id: RemarkId;
  text: string;
  answers: { text: string; by: "room" | "model"; format?: ReplyFormat }[];
  /** Set while reception is answering: what its model has written so far. */
  answering?: string;
  /** It is held for a later turn. */
  held?: boolean;
  /** The latest output of the user's own `!command`, while it runs. */
  output?: string;
}

/** An executor's words. `dropped` ones were cut off, and no model sees them again. */
export interface ProseItem extends Placed {
  kind: "prose";
  executor: ExecutorName;
  text: string;
  state: "streaming" | "done" | "dropped";
}

export interface CallItem extends Placed {
  kind: "call";
  step: StepId;
  executor: ExecutorName;
  title: string;
  state: "approval" | "running" | CallOutcome;
  /** While it runs, in the background too, the latest output. Then the result. */
  text: string;
  progress?: number;
  diff?: string;
  consent?: Consent;
  startedAt?: number;
  endedAt?: number;
}

/** A line from the room itself. `taken-up` quotes a held remark as it is read at last. */
export interface NoteItem extends Placed {
  kind: "note";
  about: EventOf<"announced">["about"] | "question" | "taken-up" | "notice" | "error";
  executor?: ExecutorName;
  text: string;
}

export type Item = RemarkItem | ProseItem | CallItem | NoteItem;

export interface Transcript {
  /** Only ever appended to. */
  items: Item[];
  remarks: Map<RemarkId, RemarkItem>;
  /** Model requests in flight, and calls that have not ended. */
  requests: Map<StepId, { executor: ExecutorName; prose?: ProseItem }>;
  calls: Map<StepId, CallItem>;
  shells: Map<StepId, RemarkItem>;
  /** The time of the latest journal event, which stands in for a live event's. */
  at: number;
}

export function transcriptOf(events: Iterable<RoomEvent> = []): Transcript {
  const transcript: Transcript = {
    items: [],
    remarks: new Map(),
    requests: new Map(),
    calls: new Map(),
    shells: new Map(),
    at: 0,
  };
  for (const event of events) evolveTranscript(transcript, event);
  return transcript;
}

/** Folds one event in, in place and at a flat cost. Returns the items that it added or changed. */
export function evolveTranscript(transcript: Transcript, event: RoomEvent): Item[] {
  if ("at" in event) transcript.at = event.at;
  const changed = [...evolveRemarks(transcript, event), evolveWork(transcript, event) ?? noteOn(transcript, event)];
  return changed.filter((item) => item !== undefined);
}

function add<Kind extends Item>(transcript: Transcript, fields: Omit<Kind, keyof Placed>): Kind {
  // With the spread first, Node 20 would give each item a shape of its own, and a long room would open far slower.
  const item = { index: transcript.items.length, version: 0, at: transcript.at, ...fields } as Kind;
  transcript.items.push(item);
  return item;
}

function change<Kind extends Item>(item: Kind | undefined, fields: Partial<Kind> = {}): Kind | undefined {
  return item && Object.assign(item, fields, { version: item.version + 1 });
}

function evolveRemarks(transcript: Transcript, event: RoomEvent): (Item | undefined)[] {
  const { remarks } = transcript;
  const item = "remark" in event ? remarks.get(event.remark ?? "") : undefined;
  switch (event.type) {
    case "accepted": {
      const said = add<RemarkItem>(transcript, { kind: "remark", id: event.remark, text: event.text, answers: [] });
      remarks.set(said.id, said);
      return [said];
    }
    case "triaged":
    case "receipt":
    case "carried":
    case "withdrawn":
      return [change(item)];
    case "overruled":
    case "promoted":
      return [change(item, { held: false })];
    case "edited":
      return [change(item, { text: event.text })];
    case "queued":
      return [change(remarks.get(event.entry.id), { held: event.entry.timing === "afterwards" })];
    case "delivered":
      return event.entries.flatMap((id) => {
        const read = remarks.get(id);
        const takenUp =
          read?.held &&
          add<NoteItem>(transcript, { kind: "note", about: "taken-up", executor: event.executor, text: read.text });
        return [change(read, { held: false }), takenUp || undefined];
      });
    case "answering":
      return [change(item, { answering: "" })];
    case "reply-delta":
      return item?.answering === undefined ? [] : [change(item, { answering: item.answering + event.text })];
    case "reply":
      item?.answers.push({ text: event.text, by: event.by, format: event.format });
      return [change(item, { answering: item?.answering === undefined ? undefined : "" })];
    case "shell-started":
      if (item) transcript.shells.set(event.step, item);
      return [change(item, { output: "" })];
    case "output":
      return [change(transcript.shells.get(event.step), { output: event.tail })];
    case "shell-ended":
      transcript.shells.delete(event.step);
      return [change(item, { output: undefined })];
    case "answered":
      return [change(item, { answering: undefined })];
    default:
      return [];
  }
}

function evolveWork(transcript: Transcript, event: RoomEvent): Item | undefined {
  const { requests, calls, at } = transcript;
  switch (event.type) {
    case "request-started":
      if (!event.compaction) requests.set(event.step, { executor: event.executor });
      return undefined;
    case "delta":
      return write(transcript, event.step, "streaming", (requests.get(event.step)?.prose?.text ?? "") + event.text);
    case "responded":
      return write(transcript, event.step, "done", textOf(event.message));
    case "request-dropped":
      return write(transcript, event.step, "dropped", event.partial);
    case "request-failed":
      return write(transcript, event.step, "dropped", requests.get(event.step)?.prose?.text ?? "");
    case "approval-asked":
      return change(callItem(transcript, event), { state: "approval", consent: event.consent });
    case "call-started":
      return change(callItem(transcript, event), { state: "running", startedAt: at });
    case "output":
      return change(calls.get(event.step), { text: event.tail });
    case "progress":
      return change(calls.get(event.step), { progress: event.fraction });
    case "call-ended":
    case "job-ended": {
      const call = callItem(transcript, event);
      if (event.outcome === "backgrounded") return change(call, { state: event.outcome });
      calls.delete(event.step);
      const diff = "diff" in event ? event.diff : undefined;
      return change(call, { state: event.outcome, text: event.text, diff, endedAt: at });
    }
    default:
      return undefined;
  }
}

function write(transcript: Transcript, step: StepId, state: ProseItem["state"], text: string): Item | undefined {
  const request = transcript.requests.get(step);
  if (state !== "streaming") transcript.requests.delete(step);
  if (!request || (!request.prose && text === "")) return undefined;
  request.prose ??= add<ProseItem>(transcript, { kind: "prose", executor: request.executor, text, state });
  return change(request.prose, { text, state });
}

function callItem(transcript: Transcript, of: Pick<CallItem, "step" | "executor" | "title">): CallItem {
  const { step, executor, title } = of;
  const call =
    transcript.calls.get(step) ??
    add<CallItem>(transcript, { kind: "call", step, executor, title, state: "running", text: "" });
  transcript.calls.set(step, call);
  return call;
}

function noteOn(transcript: Transcript, event: RoomEvent): Item | undefined {
  const note = (about: NoteItem["about"], text: string, executor?: ExecutorName): Item =>
    add<NoteItem>(transcript, { kind: "note", about, text, executor });
  switch (event.type) {
    case "announced":
      return note(event.about, event.text, event.executor);
    case "asked":
      // A question in prose is on the screen already; only a call that asks one is still open.
      return [...transcript.calls.values()].some(
        ({ executor, state }) => executor === event.executor && state === "running",
      )
        ? note("question", event.question, event.executor)
        : undefined;
    case "queued":
      return event.entry.source === "outside"
        ? note("notice", `${event.entry.from}: ${event.entry.text}`, event.executor)
        : undefined;
    case "error":
      return note("error", event.message);
    default:
      return undefined;
  }
}
