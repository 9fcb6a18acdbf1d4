import type { CallOutcome } from "../../protocol/events.ts";
import type { RemarkId } from "../../protocol/ids.ts";
import { callWithId, executorNamed, titleOf } from "../../state/queries.ts";
import type { Call, Remark } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { queueNotice } from "../turn/inbox.ts";
import { nextStepId } from "../turn/request.ts";

/** The user's own command needs no leave and waits for nothing. It runs where the executor in focus works. */
export function startShell(tx: Transition, remark: Remark): void {
  const { state } = tx;
  const command = remark.text.slice(1).trim();
  const executor = executorNamed(state, remark.scene.focus);
  const step = nextStepId(state);
  tx.emit({ type: "shell-started", executor: executor.name, step, remark: remark.id, command });
  const workspace = executor.workspace ?? state.opening?.workspace ?? "";
  tx.effects.push({ type: "run", step, call: callWithId(state, step).toolCall, workspace });
}

export function endShell(tx: Transition, call: Call, remark: RemarkId, outcome: CallOutcome, output: string): void {
  const text = outcome === "interrupted" ? `${output}\n[Interrupted]`.trimStart() : output;
  tx.emit({ type: "shell-ended", executor: call.executor, step: call.id, remark, outcome });
  tx.reply(remark, text, "output");
  queueNotice(tx, executorNamed(tx.state, call.executor), {
    source: "job",
    from: call.id,
    timing: "quiet",
    text: `The user ran this command themselves, and has seen its output.\n$ ${titleOf(call)}\n${text}`,
  });
}
