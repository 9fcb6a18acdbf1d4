import type { StepId } from "../../protocol/ids.ts";
import {
  type AssistantMessage,
  callsOf,
  hasImages,
  type ModelFailure,
  type ModelOutcome,
  type ModelRequest,
  textOf,
  type Usage,
} from "../../protocol/model.ts";
import type { Executor, RoomState } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { NOT_STARTED, skipRound } from "./call-end.ts";
import { compactedHistory } from "./compaction.ts";
import { queueNotice } from "./inbox.ts";
import { isOnlyNews } from "./reminder.ts";
import { fail } from "./turn-end.ts";

const MOST_RETRIES: Record<ModelFailure["kind"], number> = {
  transient: 8,
  unreachable: 3,
  overflow: 5,
  images: 0,
  fatal: 0,
};
const EMPTY_RETRIES = 2;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
/** Asked to wait longer than this, Posy fails the turn and says so, instead of looking busy. */
const LONGEST_RETRY_AFTER_MS = 300_000;

export function nextStepId(state: RoomState): StepId {
  return `s${state.counts.steps + 1}`;
}

export function startRequest(tx: Transition, executor: Executor, compaction?: ModelRequest): void {
  const step = nextStepId(tx.state);
  const request = compaction ?? {
    system: executor.system ?? "",
    tools: tx.state.opening?.tools ?? [],
    messages: [...executor.history],
    effort: tx.state.settings.effort,
  };
  tx.emit({ type: "request-started", executor: executor.name, step, compaction });
  tx.effects.push({ type: "request", step, request });
}

/** A request changes nothing, so it ends here and now: whatever it still returns is ignored. */
export function dropRequest(tx: Transition, executor: Executor, step: StepId): void {
  tx.emit({ type: "request-dropped", executor: executor.name, step, partial: tx.moment.live.get(step)?.text ?? "" });
  tx.urgent.push({ type: "abort", step });
}

export function onModelDone(tx: Transition, step: StepId, outcome: ModelOutcome): void {
  const executor = [...tx.state.executors.values()].find(({ request }) => request?.id === step);
  if (!executor) return;
  const { name } = executor;

  if (!outcome.ok && outcome.failure.kind === "images" && executor.history.some(hasImages)) {
    dropRequest(tx, executor, step);
    tx.emit({ type: "images-dropped", executor: name });
    tx.emit({
      type: "announced",
      about: "news",
      executor: name,
      text: tx.words.wordsAlone(outcome.failure.message, name),
    });
  } else if (!outcome.ok) onFailure(tx, executor, step, outcome.failure);
  else if (!executor.request?.compacts && !outcome.cut && ignoresOrder(executor, outcome.message)) {
    const isLast = (executor.retry?.attempts ?? 0) >= EMPTY_RETRIES;
    onFailure(
      tx,
      executor,
      step,
      { kind: isLast ? "fatal" : "transient", message: tx.words.emptyAnswer },
      outcome.usage,
    );
  } else if (!executor.request?.compacts) {
    tx.emit({
      type: "responded",
      executor: name,
      step,
      message: outcome.message,
      usage: outcome.usage,
      cut: outcome.cut,
    });
    if (outcome.cut) onCut(tx, executor);
  } else if (textOf(outcome.message).trim() === "") {
    onFailure(
      tx,
      executor,
      step,
      { kind: "transient", message: "The model gave an empty summary of the history." },
      outcome.usage,
    );
  } else {
    tx.emit({
      type: "compacted",
      executor: name,
      step,
      text: compactedHistory(executor, textOf(outcome.message)),
      usage: outcome.usage,
    });
    tx.emit({ type: "announced", about: "news", executor: name, text: tx.words.compacted(name) });
  }
}

/** Some servers drop a call that they cannot parse. Silence is a fair answer only to a tool's result or a notice. */
function ignoresOrder({ history }: Executor, answer: AssistantMessage): boolean {
  const last = history.at(-1);
  return (
    last?.role === "user" && !isOnlyNews(last.text) && callsOf(answer).length === 0 && textOf(answer).trim() === ""
  );
}

/** The last call's arguments may be half written, and a half-written file must never be saved. */
function onCut(tx: Transition, executor: Executor): void {
  if (executor.round.length > 0) {
    skipRound(tx, executor, NOT_STARTED.cut);
    return;
  }
  const { name, serves } = executor;
  queueNotice(tx, executor, {
    source: "room",
    timing: "quiet",
    text: "Your last message was cut off by the output limit.",
  });
  if (!serves) tx.emit({ type: "announced", about: "news", executor: name, text: tx.words.cutOff(name) });
}

function onFailure(tx: Transition, executor: Executor, step: StepId, failure: ModelFailure, usage?: Usage): void {
  const wait = waitBeforeRetry(executor, failure);
  const retryAt = wait === undefined ? undefined : tx.moment.at + wait;
  tx.emit({ type: "request-failed", executor: executor.name, step, failure, retryAt, usage });
  if (wait === undefined) fail(tx, executor, failure.message);
  else if (failure.kind === "overflow" && executor.compaction !== "wanted") {
    tx.emit({ type: "compaction-wanted", executor: executor.name, cause: "overflow" });
  }
}

function waitBeforeRetry(executor: Executor, { kind, retryAfterMs }: ModelFailure): number | undefined {
  const attempts = executor.retry?.attempts ?? 0;
  if (attempts >= MOST_RETRIES[kind]) return undefined;
  if (kind === "overflow") return executor.compaction === "fresh" ? undefined : 0;
  if (retryAfterMs !== undefined) return retryAfterMs > LONGEST_RETRY_AFTER_MS ? undefined : retryAfterMs;
  return Math.min(FIRST_BACKOFF_MS * 2 ** attempts, LONGEST_BACKOFF_MS);
}
