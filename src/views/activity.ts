import type { Latch } from "../protocol/events.ts";
import type { ExecutorName, StepId } from "../protocol/ids.ts";
import {
  awaitsAgent,
  callsOwnedBy,
  holdsWork,
  isBusy,
  runningCall,
  runTime,
  subagentOf,
  titleOf,
  topExecutors,
} from "../state/queries.ts";
import type { Snapshot } from "../state/room.ts";
import type { Call, Executor } from "../state/room-state.ts";

export type Phase =
  | "idle"
  | "preparing"
  | "starting"
  | "thinking"
  | "compacting"
  | "retrying"
  | "running"
  | "finishing"
  | "ending"
  | "frozen"
  | "holding"
  | "approval"
  | "question"
  | Latch["kind"];

export interface StepActivity {
  id: StepId;
  /** Absent for a model request. */
  title?: string;
  ageMs: number;
  progress?: number;
  /** The latest output, or the text streamed so far. */
  tail: string;
}

/** One node of the task tree. */
export interface Activity {
  name: ExecutorName;
  phase: Phase;
  task?: string;
  step?: StepActivity;
  /** Why it is retrying. */
  trouble?: string;
  /** Its agent shows a command's output only at the end. */
  mute?: boolean;
  unread: number;
  jobs: StepActivity[];
  subagents: Activity[];
}

/** What everyone is doing at this moment: the source of status answers, the status line and the screens' live parts. */
export function taskTree(snapshot: Snapshot): Activity[] {
  return topExecutors(snapshot.state).map((executor) => activityOf(snapshot, executor));
}

export function flatten(tree: Activity[]): Activity[] {
  return tree.flatMap((node) => [node, ...flatten(node.subagents)]);
}

export function activityOf(snapshot: Snapshot, executor: Executor): Activity {
  const { state, live, now } = snapshot;
  const { request } = executor;
  const call = runningCall(state, executor);
  const calls = callsOwnedBy(state, executor);
  const stepOf = (of: Call): StepActivity => ({
    id: of.id,
    title: titleOf(of),
    ageMs: runTime(of, now),
    progress: live.get(of.id)?.progress,
    tail: live.get(of.id)?.text ?? "",
  });
  const phase = phaseOf(executor, call, state.pending.length > 0);
  return {
    name: executor.name,
    phase,
    task: phase === "idle" ? undefined : executor.task?.title,
    step: call
      ? stepOf(call)
      : request && { id: request.id, ageMs: now - request.startedAt, tail: live.get(request.id)?.text ?? "" },
    mute:
      (call?.toolCall.tool === "bash" && phase === "running" && executor.agent?.abilities?.liveOutput === false) ||
      undefined,
    trouble: executor.retry?.reason,
    unread: executor.inbox.filter(({ source }) => source === "user").length,
    jobs: calls.filter((job) => job.isJob && !subagentOf(state, job)).map(stepOf),
    subagents: calls
      .flatMap((owned) => subagentOf(state, owned) ?? [])
      .map((subagent) => activityOf(snapshot, subagent)),
  };
}

function phaseOf(executor: Executor, call: Call | undefined, inDoubt: boolean): Phase {
  const { latch, request } = executor;
  if (call?.cancelled || executor.errand === "collecting") return "ending";
  if (executor.errand === "placing") return "preparing";
  if (awaitsAgent(executor)) return "starting";
  if (executor.agent?.prompt?.cancelledAt !== undefined) return "ending";
  if (request?.compacts) return "compacting";
  if (latch && holdsWork(executor)) return latch.kind;
  if (executor.question) return "question";
  if (!isBusy(executor)) return "idle";
  if (request) return "thinking";
  if (!call) return executor.retry ? "retrying" : "holding";
  if (call.approval === "asked") return "approval";
  if (call.startedAt === undefined && inDoubt) return "holding";
  if (call.frozenAt !== undefined) return "frozen";
  return executor.inbox.some(({ cancels }) => cancels === call.id) ? "finishing" : "running";
}
