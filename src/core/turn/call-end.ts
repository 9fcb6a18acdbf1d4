import type { CallOutcome, CancelCause } from "../../protocol/events.ts";
import type { StepId } from "../../protocol/ids.ts";
import { headline, neutralise } from "../../protocol/text.ts";
import type { ToolResult } from "../../protocol/tool.ts";
import { callWithId, executorNamed, titleOf } from "../../state/queries.ts";
import type { Call, Executor } from "../../state/room-state.ts";
import { endShell } from "../room/shell.ts";
import type { Transition } from "../transition.ts";
import { queueNotice } from "./inbox.ts";
import { nextStepId } from "./request.ts";

const JOB_TITLE_CHARACTERS = 120;

export const NOT_STARTED = {
  corrected: "Not started: the user spoke first. Read their message, then decide whether this call is still wanted.",
  forbidden:
    "Not started: the user has just ruled something out. Read their message, and repeat this call only if it is allowed.",
  stopped: "Not started: the user stopped the work.",
  exited: "Not started: Posy exited first.",
  agentLeft: "Not started: the turn was over before it had leave.",
  asksFirst: "Not started: it needs leave first.",
  dependent: "Not started: it may depend on the call before it, which did not finish.",
  cut: "Not started: your message hit the output limit, so its calls may be incomplete. Send smaller ones.",
};

const INTERRUPTED_BY: Record<CancelCause, string> = {
  redirect: "by the user's correction",
  stop: "by the user",
  woken: "by a message from the user",
  killed: "at your request",
  exit: "when Posy exited",
};

export function takeNextCall(tx: Transition, executor: Executor): Call {
  const step = nextStepId(tx.state);
  tx.emit({ type: "call-opened", executor: executor.name, step });
  return callWithId(tx.state, step);
}

export function skipRound(tx: Transition, executor: Executor, why: string): void {
  while (executor.round.length > 0) finishCall(tx, takeNextCall(tx, executor), "not-started", why);
}

/** Ends a call whose work is not done, and with it the round, whose later calls may lean on that work. */
export function cutRound(tx: Transition, call: Call, outcome: CallOutcome, text: string): void {
  finishCall(tx, call, outcome, text);
  skipRound(tx, executorNamed(tx.state, call.executor), NOT_STARTED.dependent);
}

export function denyCall(tx: Transition, call: Call, text: string): void {
  cutRound(tx, call, "denied", text);
}

export function moveToBackground(tx: Transition, call: Call, how: string): void {
  const output = tx.moment.live.get(call.id)?.text;
  const text = `${how}, as job ${call.id}. It is still running, and you will be told when it ends.`;
  finishCall(tx, call, "backgrounded", output ? `${text} Its latest output:\n${output}` : text);
}

export function onToolDone(tx: Transition, step: StepId, result: ToolResult): void {
  const call = tx.state.calls.get(step);
  if (call)
    finishCall(tx, call, result.interrupted ? "interrupted" : result.failed ? "failed" : "done", result.text, {
      diff: result.diff,
      edit: result.edit,
    });
}

/** Every call ends here, so each has exactly one result, and none can pass for a reminder. */
export function finishCall(
  tx: Transition,
  call: Call,
  outcome: CallOutcome,
  output: string,
  change?: Pick<ToolResult, "diff" | "edit">,
): void {
  const interruption = `Interrupted ${INTERRUPTED_BY[call.cancelled ?? "stop"]}. It may have done part of its work.`;
  const text = neutralise(outcome === "interrupted" ? `${interruption}\n${output}`.trimEnd() : output);
  const ending = { executor: call.executor, step: call.id, title: titleOf(call), outcome, text };
  if (call.outside && call.startedAt === undefined)
    tx.urgent.push({ type: "agent-deny", executor: call.executor, id: call.toolCall.id });
  if (call.remark !== undefined) endShell(tx, call, call.remark, outcome, output);
  else if (!call.isJob) tx.emit({ type: "call-ended", ...ending, ...change });
  else {
    tx.emit({ type: "job-ended", ...ending });
    reportJob(tx, call, outcome, text);
  }
}

/** The result goes to the calls that wait for the job, or else to its owner as a notice. */
function reportJob(tx: Transition, job: Call, outcome: CallOutcome, result: string): void {
  const title = headline(titleOf(job), JOB_TITLE_CHARACTERS);
  const text = `Job ${job.id} (${title}) has ended.\n${result}`;
  const waiters = [...tx.state.calls.values()].filter(
    ({ traits, startedAt }) =>
      startedAt !== undefined && traits?.request && "job" in traits.request && traits.request.job === job.id,
  );
  for (const waiter of waiters) finishCall(tx, waiter, "done", text);
  if (waiters.some(({ executor }) => executor === job.executor)) return;

  const endedByItself = outcome !== "interrupted" && !job.cancelled;
  // An outside agent hears of its own jobs by itself.
  if (!job.outside)
    queueNotice(tx, executorNamed(tx.state, job.executor), {
      source: "job",
      from: job.id,
      text,
      timing: endedByItself ? "boundary" : "quiet",
    });
  if (endedByItself)
    tx.emit({
      type: "announced",
      about: "news",
      executor: job.executor,
      text: tx.words.jobEnded(title, outcome === "failed"),
    });
}
