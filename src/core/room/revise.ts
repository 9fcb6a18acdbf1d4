import type { CommandOf } from "../../protocol/commands.ts";
import type { RemarkId } from "../../protocol/ids.ts";
import { headline } from "../../protocol/text.ts";
import { isHanded, ownWordsOf, unreadHolders } from "../../state/queries.ts";
import type { Executor, Remark } from "../../state/room-state.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { asks, stops } from "./acts.ts";
import { openLatch, resume } from "./controls.ts";
import { edit } from "./edit.ts";
import { faultInText } from "./hear.ts";
import { addressOf } from "./names.ts";
import { noSuchExecutor } from "./stop.ts";

type Revision = CommandOf<"withdraw" | "edit" | "reorder" | "promote" | "overrule">;

/** Changes a remark that has been said. The answer is always true to whether it has been read. */
export function revise(tx: Transition, command: Revision): Outcome {
  const { state, words } = tx;
  const remark = state.remarks.get(command.id);
  if (!remark?.hearing || remark.withdrawn) return refused(words.noSuchRemark(command.id));
  if (command.type === "overrule") return overrule(tx, remark, command);

  const holders = unreadHolders(state, remark.id);
  const isPending = state.pending.includes(remark.id);
  const wasRead = remark.readBy.length > 0;
  if (holders.length === 0 && !isPending) return refused(wasRead ? words.alreadyRead : words.notWaiting);

  if (command.type !== "promote" && holders.some((holder) => isHanded(holder, remark.id)))
    return refused(words.alreadySent);

  const parts = partsOf(remark, holders);
  switch (command.type) {
    case "withdraw":
      for (const id of remark.hearing.amends ? [remark.id] : parts) tx.emit({ type: "withdrawn", remark: id });
      return wasRead ? refused(words.partlyWithdrawn(remark.readBy)) : done(words.withdrawn(headline(remark.text, 80)));
    case "edit": {
      const fault = wasRead ? words.alreadyRead : faultInText(tx, command.text);
      if (!fault) edit(tx, remark, command);
      return fault ? refused(fault) : done(words.noted);
    }
    case "reorder":
      if (
        isPending ||
        (command.before !== undefined && !holders.some(({ inbox }) => inbox.some(({ id }) => id === command.before)))
      )
        return refused(words.notWaiting);
      if (parts.some((id) => id === command.before)) return done(words.noted);
      for (const [index, id] of [...parts.entries()].reverse())
        tx.emit({ type: "reordered", remark: id, before: parts[index + 1] ?? command.before });
      return done(words.noted);
    case "promote":
      for (const id of parts) tx.emit({ type: "promoted", remark: id });
      for (const executor of holders) openLatch(tx, executor);
      return done(words.noted);
  }
}

/** The remark with the rest of what is unread of its sentence: the one that it amends, and the amendments. */
function partsOf({ id, hearing }: Remark, holders: Executor[]): RemarkId[] {
  const parts = holders
    .flatMap(({ inbox }) => inbox)
    .filter((entry) => (entry.amends ?? entry.id) === (hearing?.amends ?? id));
  return [...new Set([...parts.map((entry) => entry.id), id])];
}

/** The remark is routed afresh under the user's verdict, and triage learns from it. */
function overrule(tx: Transition, remark: Remark, { as: act }: CommandOf<"overrule">): Outcome {
  const { state, words } = tx;
  if (act.target !== undefined && !state.executors.has(act.target)) return noSuchExecutor(tx, act.target);
  // Words that are on their way to an agent can be hurried or stopped, but not held back or given to another.
  const sentTo = [...state.executors.values()].filter((executor) => isHanded(executor, remark.id));
  const hurries = (act.kind === "redirect" || act.forbidding) && !act.afterwards;
  if (act.kind !== "stop" && sentTo.some(({ name }) => !hurries || name !== (act.target ?? name)))
    return refused(words.alreadySent);
  const acts = [
    { target: remark.holders.length === 1 && state.executors.size > 1 ? remark.holders[0] : undefined, ...act },
  ];
  const text = addressOf(state, ownWordsOf(remark))?.rest ?? ownWordsOf(remark);
  if (remark.hearing)
    tx.effects.push({ type: "learn", correction: { text, context: remark.hearing.context, acts: [act] } });
  tx.emit({ type: "overruled", remark: remark.id, act });

  // Words that have been read cannot be delivered again, though they can still be answered or stop the work.
  if (remark.readBy.length > 0 && act.kind !== "stop" && !asks(act)) {
    tx.emit({ type: "receipt", remark: remark.id, takenFor: [act], holders: remark.readBy });
    return done(words.alreadyRead);
  }
  if (remark.verdict?.acts.some(stops) && act.kind !== "stop") {
    for (const { name, latch } of [...state.executors.values()])
      if (latch?.openFrom === remark.number) resume(tx, name);
  }
  tx.emit({ type: "triaged", remark: remark.id, verdict: { acts, sure: true, by: "user" } });
  return done(words.noted);
}
