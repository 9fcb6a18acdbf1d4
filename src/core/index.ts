import { awaitsAgent, executorNamed, remarkWithId, runsUserCommand } from "../state/queries.ts";
import type { RoomState } from "../state/room-state.ts";
import { advanceAgent, agentDeadline } from "./agent/advance.ts";
import { onAgentInput } from "./agent/reports.ts";
import type { Input, Moment } from "./io.ts";
import { onDiffed, onUndone } from "./room/changes.ts";
import { perform } from "./room/commands.ts";
import { applyVerdicts, onVerdict } from "./room/doubt.ts";
import { hear } from "./room/hear.ts";
import { onModelSwitched } from "./room/models.ts";
import { closeRoom, openRoom, readyMain } from "./room/opening.ts";
import { confirmStops, dropAnswers } from "./room/stop.ts";
import { type Output, Transition } from "./transition.ts";
import { advance } from "./turn/advance.ts";
import { onToolDone } from "./turn/call-end.ts";
import { callDeadline, tendCall } from "./turn/interrupt.ts";
import { onModelDone } from "./turn/request.ts";
import { onCollected, onForked } from "./turn/workplace.ts";

/**
 * The one reducer. It takes the input in, then lets everything that has become due happen, until nothing more does.
 * Rules are written against the state and not against the input that led to it, so no ordering is a special case.
 */
export function reduce(state: RoomState, input: Input, moment: Moment): Output {
  const tx = new Transition(state, moment);
  tx.attempt(() => take(tx, input));
  tx.attempt(() => {
    settle(tx);
    // Whatever the last Posy left has ended by now, so `main` can change hands.
    if (input.type === "open") {
      readyMain(tx, input.agent);
      settle(tx);
    }
    if (input.type === "close") dropAnswers(tx);
    confirmStops(tx);
    if (!state.idle && isQuiet(state)) tx.emit({ type: "idle" });
  });
  return tx;
}

function settle(tx: Transition): void {
  const { state } = tx;
  for (let seen = -1; seen < tx.events.length; ) {
    seen = tx.events.length;
    applyVerdicts(tx);
    for (const call of state.calls.values()) tendCall(tx, call);
    for (const executor of state.executors.values()) {
      if (executor.agent) advanceAgent(tx, executor, executor.agent);
      else advance(tx, executor);
    }
  }
}

/** When the core next needs a `tick`. It keeps no timers: every wait is a time in the state. */
export function nextDeadline(state: RoomState): number | undefined {
  const times = [
    ...state.pending.map((id) => remarkWithId(state, id).doubtUntil),
    ...[...state.calls.values()].map((call) => callDeadline(state, call)),
    ...[...state.executors.values()].map(agentDeadline),
    ...[...state.executors.values()].map(({ retry, request, latch }) =>
      request || latch?.kind === "paused" ? undefined : retry?.at,
    ),
  ].filter((time) => time !== undefined);
  return times.length > 0 ? Math.min(...times) : undefined;
}

function isQuiet(state: RoomState): boolean {
  if (state.pending.length + state.answering.length + state.stops.length > 0 || runsUserCommand(state)) return false;
  return [...state.executors.values()].every(
    (executor) => !executor.turn && !executor.errand && executor.compaction !== "wanted" && !awaitsAgent(executor),
  );
}

function take(tx: Transition, input: Input): void {
  const { state } = tx;
  switch (input.type) {
    case "command": {
      const { command } = input;
      const outcome = command.type === "say" ? hear(tx, command) : perform(tx, command);
      if (!outcome.ok)
        tx.urgent.push({ type: "refuse", message: outcome.text ?? "", id: "id" in command ? command.id : undefined });
      break;
    }
    case "open":
      openRoom(tx, input.opening);
      break;
    case "agent":
      onAgentInput(tx, executorNamed(state, input.executor), input.input);
      break;
    case "leave":
      tx.emit({ type: "configured", settings: { unattended: true } });
      break;
    case "close":
      closeRoom(tx);
      break;
    case "tick":
      break;
    case "model-done":
      onModelDone(tx, input.step, input.outcome);
      break;
    case "inspected": {
      const call = state.calls.get(input.step);
      if (call) tx.emit({ type: "inspected", executor: call.executor, step: call.id, traits: input.traits });
      break;
    }
    case "tool-done":
      onToolDone(tx, input.step, input.result);
      break;
    case "verdict":
      onVerdict(tx, input.remark, input.verdict);
      break;
    case "consulted":
      tx.emit({ type: "consulted", ...input.consultation });
      break;
    case "reply":
    case "answered":
      if (state.answering.includes(input.remark)) tx.emit(input);
      break;
    case "equipped":
      tx.emit(input);
      break;
    case "news":
      tx.emit({ type: "announced", about: "news", text: input.text });
      break;
    case "diffed":
      onDiffed(tx, input);
      break;
    case "undone":
      onUndone(tx, input);
      break;
    case "model-switched":
      onModelSwitched(tx, input);
      break;
    case "forked":
      onForked(tx, executorNamed(state, input.executor), input);
      break;
    case "collected":
      onCollected(tx, executorNamed(state, input.executor), input);
      break;
  }
}
