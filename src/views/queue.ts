import type { Act } from "../protocol/verdict.ts";
import { unreadHolders } from "../state/queries.ts";
import type { Remark, RoomState } from "../state/room-state.ts";

/** What the user has said that waits for a verdict or in an inbox, in the order that it will be read. */
export function unreadRemarks(state: RoomState): Remark[] {
  const queued = [...state.executors.values()].flatMap(({ inbox }) =>
    inbox.filter(({ source }) => source === "user").map(({ id }) => id),
  );
  return [...new Set([...queued, ...state.pending])].flatMap((id) => state.remarks.get(id) ?? []);
}

/** Every verdict that a user may put in place of triage's. */
export const OVERRULINGS: Act[] = [
  { kind: "redirect" },
  { kind: "supplement" },
  { kind: "supplement", afterwards: true },
  { kind: "supplement", forbidding: true },
  { kind: "question" },
  { kind: "status" },
  { kind: "delegate" },
  { kind: "stop", scope: "pause" },
  { kind: "stop" },
];

/** What the user most likely meant if triage was wrong, where overruling it would still change something. */
export function likelyOverruling(state: RoomState, remark: Remark): Act | undefined {
  const [taken] = remark.takenFor ?? [];
  const { cue } = remark.verdict ?? {};
  if (!taken || remark.withdrawn || remark.readBy.length > 0 || cue === "stop-word" || cue === "progress")
    return undefined;
  if (unreadHolders(state, remark.id).length === 0)
    return ["question", "status", "stop"].includes(taken.kind) ? { kind: "supplement" } : undefined;
  return taken.kind === "supplement" && !taken.afterwards ? { kind: "redirect" } : { kind: "supplement" };
}
