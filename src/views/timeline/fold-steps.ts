import type { CallOutcome, EventOf } from "../../protocol/events.ts";
import type { ExecutorName, RemarkId, StepId } from "../../protocol/ids.ts";
import { textOf, type Usage } from "../../protocol/model.ts";
import { addUsage } from "../../state/usage.ts";
import type { Handlers, Ledger, OpenLane, OpenStep } from "./ledger.ts";
import type { Span } from "./model.ts";

type StepEvent = { executor: ExecutorName; step: StepId };

const WAITS_FOR = { ask: "user", subagent: "subagent", wait: "job", kill: "job" } as const;

function beginStep(ledger: Ledger, kind: Span["kind"], { executor, step: id }: StepEvent, title?: string): void {
  const step = ledger.step(id);
  ledger.finish(step.span, "done");
  step.span = ledger.begin(kind, executor, { step: id, title });
  if (kind === "approval" || kind === "job") return;
  for (const remark of ledger.lane(executor).unread.keys()) {
    const figures = ledger.remarks.get(remark)?.story.figures;
    if (figures) figures.stepsWhileUnread++;
  }
}

/** The remark that named the step, stopped its executor or the call that it serves, or could not wait for it. */
function culprit(step: OpenStep, { latch, serves, unread }: OpenLane): RemarkId | undefined {
  return step.endedBy ?? latch?.by ?? serves?.endedBy ?? [...unread].find(([, { urgent }]) => urgent)?.[0];
}

export function endStep(ledger: Ledger, id: StepId, outcome: CallOutcome, text?: string): void {
  const step = ledger.steps.get(id);
  ledger.steps.delete(id);
  if (!step?.span) return;
  const { span, frozenMs, frozenAt = ledger.now } = step;
  const lane = ledger.lane(span.lane);
  ledger.finish(span, outcome, text);
  if (step.frozenAt !== undefined && !lane.latch) release(ledger, lane);
  if (outcome !== "interrupted") return;

  span.remark ??= culprit(step, lane);
  if (step.aborted) step.aborted.remark = span.remark;
  if (step.waitsFor || span.kind === "job" || span.kind === "approval") return;
  span.discardedMs = frozenAt - span.start - frozenMs;
  ledger.timeline.figures.discardedMs += span.discardedMs;
  const figures = span.remark === undefined ? undefined : ledger.remarks.get(span.remark)?.story.figures;
  if (!figures) return;
  figures.discardedMs += span.discardedMs;
  figures.discardedSteps++;
}

function charge(ledger: Ledger, step: StepId, usage: Usage): void {
  Object.assign(ledger.steps.get(step)?.span ?? {}, { usage });
  addUsage(ledger.timeline.figures.usage.executor, usage);
}

function endRequest(ledger: Ledger, step: StepId, text: string, usage: Usage): void {
  charge(ledger, step, usage);
  endStep(ledger, step, "done", text);
}

function abort(ledger: Ledger, { executor, step: id }: StepEvent): void {
  const step = ledger.steps.get(id);
  if (step?.span) step.aborted = ledger.mark("abort", executor, { title: step.span.title });
}

function hold(ledger: Ledger, executor: ExecutorName): void {
  const lane = ledger.lane(executor);
  if (lane.hold) return;
  lane.hold = ledger.begin("hold", executor);
  ledger.mark("hold", executor);
}

function release(ledger: Ledger, lane: OpenLane): void {
  ledger.finish(lane.hold);
  lane.hold = undefined;
}

function setFrozen(ledger: Ledger, executor: ExecutorName, steps: OpenStep[], frozen: boolean): void {
  for (const step of steps) {
    step.frozenMs += ledger.now - (step.frozenAt ?? ledger.now);
    step.frozenAt = frozen ? ledger.now : undefined;
  }
  if (frozen) hold(ledger, executor);
  else release(ledger, ledger.lane(executor));
}

function endStartup(ledger: Ledger, executor: ExecutorName, outcome: CallOutcome): void {
  for (const span of ledger.lane(executor).rows) if (span?.kind === "startup") ledger.finish(span, outcome);
}

export function endTurn(ledger: Ledger, lane: OpenLane, outcome: Span["outcome"], reason?: string): void {
  ledger.finish(lane.turn, outcome, reason);
  release(ledger, lane);
  lane.turn = undefined;
  ledger.busy.delete(lane);
}

function endCall(ledger: Ledger, event: EventOf<"call-ended" | "job-ended">): void {
  const { executor, step, title, outcome, text } = event;
  if (outcome === "not-started" || outcome === "denied") ledger.mark("skipped", executor, { title, text });
  const waitsFor = ledger.steps.get(step)?.waitsFor;
  endStep(ledger, step, outcome, text);
  if (outcome !== "backgrounded") return;
  ledger.mark("background", executor, { title });
  beginStep(ledger, "job", event, title);
  ledger.step(step).waitsFor = waitsFor;
}

export const foldSteps: Handlers = {
  hired(ledger, { executor, serves }): void {
    const lane = ledger.lane(executor);
    lane.serves = serves === undefined ? undefined : ledger.step(serves);
    lane.lane.parent = lane.serves?.span?.lane;
    // A subagent's name can be used again.
    lane.latch = undefined;
  },

  "turn-started"(ledger, { executor, task }): void {
    const lane = ledger.lane(executor);
    lane.turn = ledger.begin("turn", executor, { title: task });
    lane.lane.parent ??= lane.serves?.span?.lane;
    ledger.busy.add(lane);
  },

  "turn-ended": (ledger, { executor, outcome, reason }) => endTurn(ledger, ledger.lane(executor), outcome, reason),

  latched(ledger, { executor, latch }): void {
    const lane = ledger.lane(executor);
    lane.latch = { at: ledger.now };
    if (latch.kind === "paused" && lane.turn) hold(ledger, executor);
    else release(ledger, lane);
  },

  unlatched(ledger, { executor }): void {
    const lane = ledger.lane(executor);
    lane.latch = undefined;
    release(ledger, lane);
  },

  "request-started": (ledger, event) => beginStep(ledger, event.compaction ? "compaction" : "request", event),
  responded: (ledger, { step, message, usage }) => endRequest(ledger, step, textOf(message), usage),
  compacted: (ledger, { step, text, usage }) => endRequest(ledger, step, text, usage),

  "request-failed"(ledger, { step, failure, usage }): void {
    if (usage) charge(ledger, step, usage);
    endStep(ledger, step, "failed", failure.message);
  },

  "request-dropped"(ledger, event): void {
    abort(ledger, event);
    endStep(ledger, event.step, "interrupted", event.partial);
  },

  inspected(ledger, { step, traits: { request } }): void {
    if (request) ledger.step(step).waitsFor = WAITS_FOR[request.kind];
  },

  "approval-asked": (ledger, event) => beginStep(ledger, "approval", event, event.title),
  "call-started": (ledger, event) => beginStep(ledger, "call", event, event.title),
  cancelled: abort,
  "call-ended": endCall,
  "job-ended": endCall,

  frozen: (ledger, { executor, step }) => setFrozen(ledger, executor, [ledger.step(step)], true),
  thawed: (ledger, { executor, step }) => setFrozen(ledger, executor, [ledger.step(step)], false),

  "agent-frozen"(ledger, { executor, frozen }): void {
    const steps = [...ledger.steps.values()].filter(({ span }) => span?.lane === executor);
    setFrozen(ledger, executor, steps, frozen);
  },

  "prompt-ended"({ timeline }, { usage }): void {
    if (usage) addUsage(timeline.figures.usage.executor, usage);
  },

  "agent-starting": (ledger, { executor }) => void ledger.begin("startup", executor),
  "agent-ready": (ledger, { executor }) => endStartup(ledger, executor, "done"),
  "agent-gone": (ledger, { executor }) => endStartup(ledger, executor, "failed"),

  guarded(ledger, { executor, step, progress }): void {
    ledger.mark("guard", executor, { title: `${Math.round(progress * 100)}%`, remark: ledger.step(step).endedBy });
  },

  "shell-started"(ledger, { executor, step, command, remark }): void {
    ledger.step(step).span = ledger.begin("job", executor, { step, title: command, remark });
  },

  "shell-ended": (ledger, { step, outcome }) => endStep(ledger, step, outcome),
};
