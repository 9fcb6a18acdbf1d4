import type { CallTraits, Consent } from "../../protocol/tool.ts";
import type { Call, Executor, RoomState } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";
import { denyCall, finishCall, moveToBackground, NOT_STARTED, takeNextCall } from "./call-end.ts";
import { hasProhibition, hasUrgent } from "./inbox.ts";
import { startRoomRequest } from "./room-requests.ts";

export function openCall(tx: Transition, executor: Executor): void {
  const call = takeNextCall(tx, executor);
  const { malformed } = call.toolCall;
  const obstacle = obstacleTo(executor, call);
  if (obstacle) finishCall(tx, call, "not-started", obstacle);
  else if (malformed !== undefined) finishCall(tx, call, "failed", malformed);
  else tx.effects.push({ type: "inspect", step: call.id, call: call.toolCall, workspace: executor.workspace ?? "" });
}

/** The gate before every call. It is passed anew after each wait, so a remark made meanwhile still counts. */
export function admitCall(tx: Transition, executor: Executor, call: Call): void {
  const { state } = tx;
  const { traits } = call;
  const obstacle = obstacleTo(executor, call);
  if (obstacle) {
    finishCall(tx, call, "not-started", obstacle);
    return;
  }
  if (!traits || isHeld(state, executor, traits)) return;

  const { consent } = traits;
  if (!consent || call.approval === "given" || isAllowed(state, consent)) startCall(tx, executor, call, traits);
  else if (state.settings.unattended)
    denyCall(tx, call, `Denied: this call ${consent.reason}, which needs approval, and nobody is here to give it.`);
  else if (!call.approval)
    tx.emit({ type: "approval-asked", executor: executor.name, step: call.id, title: traits.title, consent });
}

/** It would pass the gate without a wait. */
export function mayStartNow(state: RoomState, executor: Executor, call: Call & { traits: CallTraits }): boolean {
  const { consent } = call.traits;
  return (
    !obstacleTo(executor, call) && !isHeld(state, executor, call.traits) && (!consent || isAllowed(state, consent))
  );
}

function isHeld(state: RoomState, { latch }: Executor, { changes }: CallTraits): boolean {
  return latch !== undefined || (changes && state.pending.length > 0);
}

function obstacleTo(executor: Executor, call: Call): string | undefined {
  if (executor.turn?.ending) return executor.turn.ending === "stopped" ? NOT_STARTED.stopped : NOT_STARTED.exited;
  if (hasUrgent(executor) || call.cancelled || executor.agent?.prompt?.cancelledAt !== undefined)
    return NOT_STARTED.corrected;
  return call.traits?.changes && hasProhibition(executor) ? NOT_STARTED.forbidden : undefined;
}

function isAllowed({ settings, grants }: RoomState, consent: Consent): boolean {
  if (settings.approve === "all" || (settings.approve === "edits" && consent.kind === "edit")) return true;
  return consent.grants.length > 0 && consent.grants.every((grant) => grants.includes(grant));
}

function startCall(tx: Transition, executor: Executor, call: Call, traits: CallTraits): void {
  tx.emit({ type: "call-started", executor: executor.name, step: call.id, title: traits.title });
  if (traits.request) startRoomRequest(tx, executor, call, traits.request);
  else if (call.outside) tx.effects.push({ type: "agent-allow", executor: executor.name, id: call.toolCall.id });
  else tx.effects.push({ type: "run", step: call.id, call: call.toolCall, workspace: executor.workspace ?? "" });
  if (traits.background && executor.call === call.id) moveToBackground(tx, call, "Started in the background");
}
