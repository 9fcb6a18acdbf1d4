import type { CancelCause } from "../../protocol/events.ts";
import { headline } from "../../protocol/text.ts";
import type { Deed } from "../../protocol/tool.ts";
import { executorNamed, remarkWithId, runTime, subagentOf, titleOf, waitsForBoundary } from "../../state/queries.ts";
import type { Call, Executor, RoomState } from "../../state/room-state.ts";
import { clearWay } from "../agent/hand.ts";
import { isUnderSuspicion } from "../room/doubt.ts";
import { forbidsJob } from "../room/prohibition.ts";
import type { Transition } from "../transition.ts";
import { cutRound, finishCall, moveToBackground, NOT_STARTED, skipRound } from "./call-end.ts";
import { hasUrgent } from "./inbox.ts";
import { admitCall } from "./round.ts";
import { GUARD_MS, LONG_RUN_MS, NEARLY_DONE, PATIENCE_MS } from "./timing.ts";
import { closeLatch } from "./turn-end.ts";

/** Letting one of these finish could not be undone, so the guard does not cover them. */
const IRREVERSIBLE: Deed[] = ["delete", "publish", "deploy", "push", "migrate"];

/** Cancels one call, by id. A tool's call ends when the tool reports back; one that blocks is left to finish. */
export function cancelCall(tx: Transition, call: Call, cause: CancelCause): void {
  if (call.cancelled || !tx.state.calls.has(call.id)) return;
  tx.emit({ type: "cancelled", executor: call.executor, step: call.id, cause });
  if (call.startedAt === undefined) return;

  const subagent = subagentOf(tx.state, call);
  if (subagent) closeLatch(tx, subagent, cause === "exit" ? "interrupted" : "stopped");
  else if (call.outside) cancelOutsideCall(tx, call);
  else if (call.traits?.request) finishCall(tx, call, "interrupted", "");
  else if (call.traits?.interrupt === "cancel") tx.urgent.push({ type: "abort", step: call.id });
}

/** An agent that cannot end one call alone has its whole prompt cancelled, by `advanceAgent`. */
function cancelOutsideCall(tx: Transition, call: Call): void {
  const executor = executorNamed(tx.state, call.executor);
  if (!call.isJob) {
    clearWay(tx, executor, call, "step-cancelled");
    return;
  }
  tx.urgent.push({ type: "agent-end-job", executor: executor.name, id: call.toolCall.id });
  if (!executor.agent?.abilities?.endJob && call.cancelled !== "exit")
    tx.emit({ type: "announced", about: "news", text: tx.words.stillRuns(executor.name, titleOf(call)) });
}

/** Brings an open call into line with its executor's latch and inbox. */
export function tendCall(tx: Transition, call: Call): void {
  const executor = executorNamed(tx.state, call.executor);
  const ending = executor.turn?.ending;
  if (call.isJob) tendJob(tx, executor, call);
  else if (call.startedAt === undefined) admitCall(tx, executor, call);
  else if (call.cancelled) return;
  else if (ending) cancelCall(tx, call, ending === "stopped" ? "stop" : "exit");
  else if (executor.latch) setFrozen(tx, call, canFreeze(executor));
  else if (isVoid(executor, call) && !isGuarded(tx, executor, call)) cancelCall(tx, call, "redirect");
  else if (isUnderSuspicion(tx.state, executor) && canFreeze(executor)) setFrozen(tx, call, true);
  else {
    setFrozen(tx, call, false);
    if (!isVoid(executor, call)) makeWay(tx, executor, call);
  }
}

/** Only a sure prohibition reaches a job. */
function tendJob(tx: Transition, { name, inbox }: Executor, job: Call): void {
  if (job.cancelled) return;
  const rules = inbox.filter(({ forbidding }) => forbidding).map(({ id }) => remarkWithId(tx.state, id));
  if (!rules.some((rule) => !rule.doubtful && forbidsJob(rule, job))) return;
  const text = tx.words.jobForbidden(headline(titleOf(job), 120));
  tx.emit({ type: "announced", about: "news", executor: name, text });
  cancelCall(tx, job, "redirect");
}

/** When `tendCall` next has something to do without any input. */
export function callDeadline(state: RoomState, call: Call): number | undefined {
  if (call.isJob || call.cancelled || call.startedAt === undefined || call.frozenAt !== undefined) return undefined;
  const executor = executorNamed(state, call.executor);
  if (executor.latch) return undefined;
  const limit = isVoid(executor, call) ? (call.guardedSince ?? 0) + GUARD_MS : runLimit(executor, call);
  return limit === undefined ? undefined : call.startedAt + call.frozenMs + limit;
}

/** The words are in the inbox before the step can count as void, so a cancel can never outrun its correction. */
function isVoid(executor: Executor, call: Call): boolean {
  return executor.inbox.some(({ cancels }) => cancels === call.id);
}

function isGuarded(tx: Transition, executor: Executor, call: Call): boolean {
  const { state, moment } = tx;
  if (executor.inbox.some(({ cancels, unguarded }) => cancels === call.id && unguarded)) return false;
  if (call.guardedSince !== undefined) return runTime(call, moment.at) < call.guardedSince + GUARD_MS;

  const progress = moment.live.get(call.id)?.progress ?? 0;
  if (
    !state.settings.guard ||
    progress < NEARLY_DONE ||
    call.traits?.deeds?.some((deed) => IRREVERSIBLE.includes(deed))
  )
    return false;
  tx.emit({ type: "guarded", executor: executor.name, step: call.id, progress });
  return true;
}

function canFreeze({ agent }: Executor): boolean {
  return !agent || agent.abilities?.freeze === true;
}

/** Every call's clock stops, but only a command has processes to freeze. */
function setFrozen(tx: Transition, call: Call, frozen: boolean): void {
  if (frozen === (call.frozenAt !== undefined)) return;
  tx.emit({ type: frozen ? "frozen" : "thawed", executor: call.executor, step: call.id });
  if (!call.traits?.detachable || call.traits.request || call.outside) return;
  if (frozen) tx.urgent.push({ type: "freeze", step: call.id });
  else tx.effects.push({ type: "thaw", step: call.id });
}

/** How long the call may hold up its executor, on the call's own clock. */
function runLimit(executor: Executor, { traits, awaitedSince = 0 }: Call): number | undefined {
  if (traits?.request?.kind === "wait") return traits.request.seconds * 1000;
  if (!traits?.detachable) return undefined;
  if (executor.inbox.some(waitsForBoundary)) return awaitedSince + PATIENCE_MS;
  return traits.request ? undefined : LONG_RUN_MS;
}

/** Lets the executor reach its next boundary without losing the call's work. */
function makeWay(tx: Transition, executor: Executor, call: Call): void {
  const { traits } = call;
  const urgent = hasUrgent(executor);
  const spokenTo = urgent || executor.inbox.some(waitsForBoundary);
  const overdue = runTime(call, tx.moment.at) >= (runLimit(executor, call) ?? Number.POSITIVE_INFINITY);

  if (traits?.request?.kind === "ask") {
    if (executor.inbox.some(({ answers }) => answers)) cutRound(tx, call, "done", "The user's reply follows.");
    else if (spokenTo)
      cutRound(tx, call, "done", "Not answered yet: the message that follows was said before you asked.");
    else if (tx.state.settings.unattended)
      cutRound(tx, call, "failed", "Nobody is here to answer. Choose the safest course, and say what you assumed.");
  } else if (traits?.request?.kind === "wait") {
    if (spokenTo || overdue) cutRound(tx, call, "done", `Job ${traits.request.job} is still running.`);
  } else if (traits?.detachable) {
    if (urgent || overdue)
      detach(
        tx,
        executor,
        call,
        spokenTo
          ? "Moved to the background so that you can read the user's message"
          : "Moved to the background after a long run",
      );
  } else if (urgent && traits?.interrupt === "cancel" && !traits.changes) cancelCall(tx, call, "woken");
}

export function detach(tx: Transition, executor: Executor, call: Call, how: string): void {
  setFrozen(tx, call, false);
  if (call.outside) clearWay(tx, executor, call, "backgrounded");
  moveToBackground(tx, call, how);
  skipRound(tx, executor, NOT_STARTED.dependent);
}
