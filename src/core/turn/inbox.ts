import { NOTICE_PREFIX } from "../../protocol/ids.ts";
import type { Entry } from "../../protocol/inbox.ts";
import type { Settings } from "../../protocol/settings.ts";
import type { Executor } from "../../state/room-state.ts";
import type { Transition } from "../transition.ts";

export function queueNotice(tx: Transition, executor: Executor, notice: Omit<Entry, "id">): void {
  const id = `${NOTICE_PREFIX}${tx.state.counts.notices + 1}`;
  tx.emit({ type: "queued", executor: executor.name, entry: { id, ...notice } });
}

export function hasUrgent(executor: Executor): boolean {
  return executor.inbox.some(({ timing }) => timing === "now");
}

export function hasProhibition(executor: Executor): boolean {
  return executor.inbox.some(({ forbidding }) => forbidding);
}

/** Something in the inbox belongs to the present turn, or starts one. Only the user closes an open question. */
export function hasReasonToWork(executor: Executor): boolean {
  return executor.inbox.some(
    ({ timing, source }) => (timing === "now" || timing === "boundary") && (source === "user" || !executor.question),
  );
}

/** The entries that the executor reads at this boundary, in order. */
export function dueEntries(executor: Executor, delivery: Settings["delivery"]): Entry[] {
  const due = executor.inbox.filter(({ timing }) => timing !== "afterwards");
  if (delivery === "all") return due;
  // One at a time, but never at the cost of holding back a correction or a prohibition.
  const remarks = due.filter(({ source }) => source === "user");
  const taken = remarks.slice(
    0,
    Math.max(
      0,
      remarks.findLastIndex((entry) => entry.timing === "now" || entry.forbidding),
    ) + 1,
  );
  return due.filter((entry) => entry.source !== "user" || taken.some((head) => belongsWith(entry, head)));
}

/** The entries that open the next turn: what is left over, or else the first queued task. Empty if none is to start. */
export function openingEntries(executor: Executor, delivery: Settings["delivery"]): Entry[] {
  if (hasReasonToWork(executor)) return dueEntries(executor, delivery);
  const task = executor.inbox.find(({ timing }) => timing === "afterwards");
  return task ? executor.inbox.filter((entry) => entry.timing !== "afterwards" || belongsWith(entry, task)) : [];
}

function belongsWith(entry: Entry, head: Entry): boolean {
  return entry === head || entry.amends === (head.amends ?? head.id);
}
