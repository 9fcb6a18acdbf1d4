import type { RemarkId } from "../../protocol/ids.ts";
import { addUsage, NO_USAGE } from "../../state/usage.ts";
import { asText, type Handlers, type Ledger, type OpenLane, type OpenRemark } from "./ledger.ts";
import { RECEPTION_LANE } from "./model.ts";

/** A remark has taken effect once the last thing that it waits for has happened. */
function settle({ story, receiptAt, holders, readAt, stop }: OpenRemark): void {
  const { figures, takenFor = [], at } = story;
  const asks = takenFor.some(({ kind }) => kind === "question" || kind === "status");
  const awaited = [receiptAt, ...holders.map((holder) => readAt.get(holder))];
  if (stop) awaited.push(stop.at);
  if (asks) awaited.push(figures.replyMs === undefined ? undefined : at + figures.replyMs);
  const times = awaited.filter((time) => time !== undefined);
  figures.effectMs = times.length === awaited.length && !story.withdrawn ? Math.max(...times) - at : undefined;
}

function withRemark(ledger: Ledger, id: RemarkId | undefined, change: (remark: OpenRemark) => void): void {
  const remark = id === undefined ? undefined : ledger.remarks.get(id);
  if (!remark) return;
  change(remark);
  settle(remark);
}

function pull({ now }: Ledger, { unread }: OpenLane, id: RemarkId): void {
  Object.assign(unread.get(id)?.link ?? {}, { end: now, withdrawn: true });
  unread.delete(id);
}

function pullFromInboxes(ledger: Ledger, id: RemarkId): void {
  for (const lane of ledger.lanes.values()) pull(ledger, lane, id);
  for (const step of ledger.steps.values()) if (step.endedBy === id && !step.aborted) step.endedBy = undefined;
}

function endTriage(ledger: Ledger, { span }: OpenRemark): void {
  if (span?.kind === "triage") ledger.finish(span);
}

export const foldRemarks: Handlers = {
  accepted(ledger, { remark: id, text, scene }): void {
    const figures = { discardedMs: 0, discardedSteps: 0, stepsWhileUnread: 0 };
    const story = { id, at: ledger.now, text, replies: [], figures };
    ledger.timeline.remarks.push(story);
    ledger.remarks.set(id, { story, focus: scene.focus, holders: [], readAt: new Map() });
  },

  triaged: (ledger, { remark: id, verdict, until, hearing }) =>
    withRemark(ledger, id, (remark) => {
      remark.story.verdict = verdict;
      remark.story.figures.firstResponseMs ??= ledger.now - remark.story.at;
      remark.story.context ??= hearing?.context;
      if (until === undefined) endTriage(ledger, remark);
      else remark.span ??= ledger.begin("triage", RECEPTION_LANE, { remark: id });
    }),

  receipt: (ledger, { remark: id, takenFor, holders }) =>
    withRemark(ledger, id, (remark) => {
      endTriage(ledger, remark);
      // A receipt may only name a new holder.
      if (JSON.stringify(takenFor) !== JSON.stringify(remark.story.takenFor))
        ledger.mark("verdict", RECEPTION_LANE, { remark: id });
      remark.story.takenFor = takenFor;
      remark.story.figures.firstResponseMs ??= ledger.now - remark.story.at;
      remark.receiptAt = ledger.now;
      remark.holders = holders;
    }),

  overruled: (ledger, { remark: id, act }) =>
    withRemark(ledger, id, ({ story }) => {
      story.verdict = { acts: [act], sure: true, by: "user" };
      pullFromInboxes(ledger, id);
    }),

  withdrawn: (ledger, { remark: id }) =>
    withRemark(ledger, id, (remark) => {
      remark.story.withdrawn = true;
      endTriage(ledger, remark);
      pullFromInboxes(ledger, id);
    }),

  edited: (ledger, { remark: id, text, scene }) =>
    withRemark(ledger, id, ({ story }) => {
      story.edited = text;
      if (scene) pullFromInboxes(ledger, id);
    }),

  retired(ledger, { executor }): void {
    const lane = ledger.lane(executor);
    for (const id of lane.unread.keys()) pull(ledger, lane, id);
  },

  promoted({ lanes }, { remark }): void {
    for (const { unread } of lanes.values()) Object.assign(unread.get(remark) ?? {}, { urgent: true });
  },

  queued(ledger, { executor, entry: { id, source, from, text, timing, cancels, forbidding } }): void {
    if (source !== "user") {
      ledger.mark("notice", executor, { title: from ?? source, text });
      return;
    }
    const { unread } = ledger.lane(executor);
    const link = unread.get(id)?.link ?? ledger.link("delivery", id, executor);
    unread.set(id, { link, urgent: timing === "now" || forbidding === true });
    const step = cancels === undefined ? undefined : ledger.steps.get(cancels);
    if (step) step.endedBy ??= id;
  },

  delivered(ledger, { executor, entries }): void {
    const { unread } = ledger.lane(executor);
    for (const id of entries) {
      Object.assign(unread.get(id)?.link ?? {}, { end: ledger.now });
      unread.delete(id);
      withRemark(ledger, id, ({ story, readAt }) => {
        readAt.set(executor, ledger.now);
        story.figures.readMs ??= ledger.now - story.at;
      });
    }
  },

  answering: (ledger, { remark: id }) =>
    withRemark(ledger, id, (remark) => {
      remark.span = ledger.begin("answer", RECEPTION_LANE, { remark: id });
      const status = remark.story.verdict?.acts.find(({ kind }) => kind === "status");
      if (!status) return;
      const atWork = [...ledger.busy].map(({ lane }) => lane.id);
      const named = status.target !== undefined && ledger.lanes.has(status.target) ? [status.target] : undefined;
      for (const executor of named ?? (atWork.length > 0 ? atWork : [remark.focus]))
        ledger.link("look", id, executor).end = ledger.now;
    }),

  consulted(ledger, { remark, outcome }): void {
    if (!outcome.ok) return;
    addUsage(ledger.timeline.figures.usage.reception, outcome.usage);
    const span = ledger.remarks.get(remark)?.span;
    if (!span) return;
    span.usage ??= { ...NO_USAGE };
    addUsage(span.usage, outcome.usage);
  },

  reply: (ledger, { remark: id, text }) =>
    withRemark(ledger, id, ({ story }) => {
      story.replies.push(asText(text) ?? "");
      story.figures.replyMs ??= ledger.now - story.at;
      story.figures.firstResponseMs ??= story.figures.replyMs;
      ledger.mark("reply", RECEPTION_LANE, { remark: id, text });
    }),

  answered: (ledger, { remark }) => ledger.finish(ledger.remarks.get(remark)?.span),

  announced: (ledger, { text }) => void ledger.mark("news", RECEPTION_LANE, { text }),

  stopping(ledger, { remark, steps }): void {
    const reached = new Set<string>();
    for (const { lane, latch, turn, hold } of ledger.lanes.values()) {
      if (latch?.at !== ledger.now || latch.by !== undefined) continue;
      latch.by = remark;
      if (hold) hold.remark ??= remark;
      if (turn) reached.add(lane.id);
    }
    for (const step of steps.flatMap((id) => ledger.steps.get(id) ?? [])) {
      step.endedBy ??= remark;
      if (step.span) reached.add(step.span.lane);
    }
    const links = remark === undefined ? [] : [...reached].map((executor) => ledger.link("stop", remark, executor));
    ledger.stops.push({ remark, links });
    withRemark(ledger, remark, (open) => Object.assign(open, { stop: {} }));
  },

  stopped(ledger): void {
    const { remark, links = [] } = ledger.stops.shift() ?? {};
    for (const link of links) link.end = ledger.now;
    withRemark(ledger, remark, (open) => Object.assign(open, { stop: { at: ledger.now } }));
  },
};
