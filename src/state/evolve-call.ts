import type { FileEdit } from "../protocol/tool.ts";
import type { Handlers } from "./evolve.ts";
import { callsOwnedBy, callWithId, executorNamed, headOf, runTime } from "./queries.ts";
import type { Executor } from "./room-state.ts";
import { estimateTokens } from "./usage.ts";

function rememberEdit({ edits, turn }: Executor, edit: FileEdit): void {
  const last = edits.at(-1);
  if (last && (!turn || last.turn === turn.id)) last.files.push(edit);
  else edits.push({ turn: turn?.id, files: [edit] });
}

export const evolveCall = {
  "call-opened"(state, { executor: name, step, outside }): void {
    const executor = executorNamed(state, name);
    const toolCall = outside ?? executor.round.shift();
    if (!toolCall) throw new Error(`${name} has no call to open as ${step}`);
    state.calls.set(step, {
      id: step,
      executor: name,
      toolCall,
      isJob: false,
      frozenMs: 0,
      ...(outside && { outside: true }),
    });
    if (outside) executor.history.push({ role: "assistant", parts: [outside] });
    executor.call = step;
    state.counts.steps++;
  },

  inspected(state, { step, traits }): void {
    callWithId(state, step).traits = traits;
  },

  "approval-asked"(state, { step }): void {
    callWithId(state, step).approval = "asked";
  },

  "approval-given"(state, { step, decision }): void {
    const call = callWithId(state, step);
    call.approval = "given";
    if (decision === "always") state.grants = [...new Set([...state.grants, ...(call.traits?.consent?.grants ?? [])])];
  },

  "call-started"(state, { step, at }): void {
    Object.assign(callWithId(state, step), { startedAt: at, awaitedSince: 0, approval: undefined });
  },

  frozen(state, { step, at }): void {
    callWithId(state, step).frozenAt = at;
  },

  thawed(state, { step, at }): void {
    const call = callWithId(state, step);
    call.frozenMs += at - (call.frozenAt ?? at);
    call.frozenAt = undefined;
  },

  guarded(state, { step, at }): void {
    const call = callWithId(state, step);
    call.guardedSince = runTime(call, at);
  },

  cancelled(state, { step, cause }): void {
    callWithId(state, step).cancelled = cause;
  },

  "call-ended"(state, { executor: name, step, outcome, text, edit }): void {
    const executor = executorNamed(state, name);
    const call = callWithId(state, step);
    const failed = outcome !== "done" && outcome !== "backgrounded";
    executor.history.push({ role: "tool", callId: call.toolCall.id, tool: call.toolCall.tool, text, failed });
    executor.contextTokens += estimateTokens(text);
    // Only an outside agent's calls can overlap.
    executor.call = callsOwnedBy(state, executor).findLast((other) => other !== call && !other.isJob)?.id;
    if (edit) rememberEdit(headOf(state, executor), edit);
    if (call.traits?.request?.kind === "ask") executor.question = undefined;
    if (outcome === "backgrounded") call.isJob = true;
    else state.calls.delete(step);
  },

  "job-ended"(state, { step }): void {
    state.calls.delete(step);
  },

  "shell-started"(state, { executor, step, remark, command, at }): void {
    state.calls.set(step, {
      id: step,
      executor,
      remark,
      toolCall: { type: "call", id: step, tool: "bash", args: { command } },
      traits: { title: command, changes: true, interrupt: "cancel" },
      isJob: true,
      startedAt: at,
      frozenMs: 0,
    });
    state.counts.steps++;
  },

  "shell-ended"(state, { step }): void {
    state.calls.delete(step);
  },
} satisfies Partial<Handlers>;
