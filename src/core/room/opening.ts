import type { Opening } from "../../protocol/events.ts";
import { MAIN } from "../../protocol/ids.ts";
import { executorNamed, isUnfinished, topExecutors } from "../../state/queries.ts";
import { assign, dismissAgent, startAgent } from "../agent/link.ts";
import type { Transition } from "../transition.ts";
import { finishCall } from "../turn/call-end.ts";
import { cancelCall } from "../turn/interrupt.ts";
import { closeLatch } from "../turn/turn-end.ts";
import { onVerdict } from "./doubt.ts";
import { dropAnswers } from "./stop.ts";

/** Recovery is the same as closing, except that no tool will report back: its processes died with the last Posy. */
export function openRoom(tx: Transition, opening: Opening): void {
  const { state } = tx;
  tx.emit({ type: "opened", ...opening });
  closeRoom(tx);
  for (const call of state.calls.values()) {
    if (call.startedAt !== undefined && !call.traits?.request) finishCall(tx, call, "interrupted", "");
  }
  for (const executor of topExecutors(state)) {
    const unread = executor.inbox.filter(({ source }) => source === "user");
    const task = isUnfinished(executor) ? executor.task?.title : unread[0]?.text.slice(0, 200);
    if (task !== undefined)
      tx.emit({
        type: "announced",
        about: "needs-you",
        executor: executor.name,
        text: tx.words.interrupted(executor.name, task, unread.length),
      });
  }
}

/** An outside agent takes seconds to start, so it does that while the user types. */
export function readyMain(tx: Transition, agent?: string): void {
  const main = executorNamed(tx.state, MAIN);
  if (agent !== undefined) assign(tx, main, agent);
  if (main.agent && !main.agent.link) startAgent(tx, main);
}

/** Ends all work behind a latch, so that whatever is unread stays, and nothing runs again unasked. */
export function closeRoom(tx: Transition): void {
  const { state } = tx;
  if (!state.idle || state.calls.size > 0) endWork(tx);
  for (const executor of state.executors.values()) dismissAgent(tx, executor);
}

function endWork(tx: Transition): void {
  const { state } = tx;
  for (const executor of state.executors.values())
    closeLatch(tx, executor, executor.latch?.kind === "stopped" ? "stopped" : "interrupted");
  for (const call of state.calls.values()) cancelCall(tx, call, "exit");
  for (const id of state.pending) onVerdict(tx, id);
  dropAnswers(tx);
}
