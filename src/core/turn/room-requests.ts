import { LIMITS } from "../../protocol/limits.ts";
import type { RoomRequest } from "../../protocol/tool.ts";
import { executorNamed, jobsOf, parentOf } from "../../state/queries.ts";
import type { Call, Executor, RoomState } from "../../state/room-state.ts";
import { freeName } from "../room/names.ts";
import type { Transition } from "../transition.ts";
import { finishCall } from "./call-end.ts";
import { queueNotice } from "./inbox.ts";
import { cancelCall } from "./interrupt.ts";

/** Starts a call that works on the room itself. It stays open until what it waits for has happened. */
export function startRoomRequest(tx: Transition, executor: Executor, call: Call, request: RoomRequest): void {
  if (request.kind === "ask") {
    tx.emit({ type: "asked", executor: executor.name, question: request.question });
    if (!tx.state.settings.unattended)
      tx.emit({
        type: "announced",
        about: "needs-you",
        executor: executor.name,
        text: tx.words.needsAnswer(executor.name),
      });
  } else if (request.kind === "subagent") hireSubagent(tx, executor, call, request);
  else {
    const job = jobsOf(tx.state, executor).find(({ id, remark }) => id === request.job && remark === undefined);
    if (!job)
      finishCall(
        tx,
        call,
        "failed",
        `You have no running job ${request.job}. If it has ended, job_output shows what it printed.`,
      );
    else if (request.kind === "kill") cancelCall(tx, job, "killed");
  }
}

function depthOf(state: RoomState, executor: Executor): number {
  const parent = parentOf(state, executor);
  return parent ? depthOf(state, parent) + 1 : 0;
}

function hireSubagent(tx: Transition, parent: Executor, call: Call, request: { name: string; task: string }): void {
  const { state } = tx;
  if (depthOf(state, parent) >= LIMITS.subagentDepth || state.executors.size >= LIMITS.executors) {
    finishCall(tx, call, "failed", "No more subagents can start here. Do the work yourself.");
    return;
  }
  const name = freeName(state, request.name);
  const rules = parent.prohibitions.map((rule) => `The user has said: ${rule}`);
  tx.emit({ type: "hired", executor: name, serves: call.id });
  queueNotice(tx, executorNamed(state, name), {
    source: "parent",
    from: parent.name,
    timing: "boundary",
    text: [request.task, ...rules].join("\n\n"),
  });
}
