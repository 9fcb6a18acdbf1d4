import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { RoomEvent } from "../../protocol/events.ts";
import type { RemarkId } from "../../protocol/ids.ts";
import type { RoomState } from "../../state/room-state.ts";
import { receiptOf } from "../../views/receipt.ts";

/**
 * Receipts, shown as calls: nothing else in an editor's thread can change once it is there, as "unread" must. Only a
 * remark that has to wait, or one made during work, gets one, and not if reception's answer, or the client's own
 * verdict, says it all.
 */
export class Receipts {
  /** Each interjection's receipt as last shown. */
  readonly #shown = new Map<RemarkId, string | undefined>();
  #working = false;

  take(event: RoomEvent, state: RoomState): SessionUpdate[] {
    if (event.type === "turn-started" || event.type === "idle") this.#working = event.type === "turn-started";
    if (event.type === "accepted" && (this.#working || state.pending.includes(event.remark)))
      this.#shown.set(event.remark, undefined);
    const ids = event.type === "delivered" ? event.entries : "remark" in event ? [event.remark ?? ""] : [];
    return ids.flatMap((id) => (this.#shown.has(id) ? this.#show(id, state) : []));
  }

  #show(id: RemarkId, state: RoomState): SessionUpdate[] {
    const remark = state.remarks.get(id);
    const before = this.#shown.get(id);
    if (!remark?.verdict) return [];
    const { holders, readBy, withdrawn, takenFor, verdict } = remark;
    const isTelling = verdict.by !== "user" && (state.pending.includes(id) || holders.length > 0);
    const title = `${id}: ${receiptOf(remark, state)}`;
    if (before === undefined ? !isTelling : before === title) return [];

    this.#shown.set(id, title);
    const isOver = withdrawn || (takenFor && holders.every((name) => readBy.includes(name)));
    const call = { toolCallId: `receipt:${id}`, title, status: isOver ? "completed" : "in_progress" } as const;
    return [
      before === undefined
        ? { sessionUpdate: "tool_call", kind: "think", ...call }
        : { sessionUpdate: "tool_call_update", ...call },
    ];
  }
}
