import { type ExecutorName, MAIN } from "../../protocol/ids.ts";
import type { Entry, Timing } from "../../protocol/inbox.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Act } from "../../protocol/verdict.ts";
import {
  executorNamed,
  holdsWork,
  isBusy,
  isRemark,
  ownWordsOf,
  remarkWithId,
  topExecutors,
} from "../../state/queries.ts";
import type { Executor, Remark, RoomState } from "../../state/room-state.ts";
import { addExecutor } from "../agent/link.ts";
import type { Transition } from "../transition.ts";
import { hasReasonToWork } from "../turn/inbox.ts";
import { closeLatch } from "../turn/turn-end.ts";
import { openLatch } from "./controls.ts";
import { exchangesFor } from "./exchanges.ts";
import { addressOf, freeName } from "./names.ts";
import { prohibitionsFor } from "./prohibition.ts";

/** How one act has a remark reach one executor. The words themselves are always the user's own. */
export interface Order extends Pick<Entry, "timing" | "cancels" | "unguarded" | "forbidding" | "amends" | "resumes"> {
  executor: Executor;
  opensLatch?: boolean;
}

const SOONEST_FIRST: Timing[] = ["now", "boundary", "afterwards"];

export function ordersFor(
  tx: Transition,
  remark: Remark,
  act: Act,
  { mayOpen, sure, parallel }: { mayOpen: boolean; sure: boolean; parallel: boolean },
): Order[] {
  const { state } = tx;
  const amendments = remark.verdict?.cue === "amends" ? amendmentsFor(state, remark, mayOpen) : [];
  if (amendments.length > 0) return amendments;

  const executor = recipientOf(tx, remark, act, parallel);
  if (act.kind === "redirect") {
    // With several at work and none picked out, or with the one picked out gone, ending a step would be a guess.
    const certain =
      sure &&
      (act.target === undefined ? topExecutors(state).filter(isBusy).length <= 1 : act.target === executor.name);
    return [
      {
        executor,
        timing: isBusy(executor) ? "now" : "boundary",
        cancels: certain ? stepHeard(remark, executor) : undefined,
        opensLatch: mayOpen,
      },
    ];
  }
  if (act.forbidding) return prohibitionsFor(state, remark, executor, act.target === undefined, mayOpen && sure);

  const hasQueue = hasReasonToWork(executor) || executor.inbox.some(({ timing }) => timing === "afterwards");
  const hasWork = isBusy(executor) || (executor.latch ? act.afterwards : hasQueue);
  const waits = (act.kind === "delegate" || act.afterwards) && hasWork;
  return [
    {
      executor,
      timing: waits ? "afterwards" : "boundary",
      opensLatch: mayOpen && !(act.afterwards && holdsWork(executor)),
    },
  ];
}

/** Puts the remark in each recipient's inbox once, at the soonest timing that any of its acts asks for. */
export function giveOrders(tx: Transition, remark: Remark, orders: Order[]): Map<ExecutorName, Entry> {
  const exchanges = orders.length > 0 ? exchangesFor(tx.state, remark) : undefined;
  const entries = new Map<ExecutorName, Entry>();
  let isHeld = false;
  for (const executor of new Set(orders.map((order) => order.executor))) {
    // An overruled remark is routed again, but nobody reads it twice.
    if (remark.readBy.includes(executor.name)) continue;
    const own = orders.filter((order) => order.executor === executor);
    const soonest = SOONEST_FIRST.find((timing) => own.some((order) => order.timing === timing)) ?? "boundary";
    const timing = remark.hearing?.now && isBusy(executor) ? "now" : soonest;
    const resumes = own.find((order) => order.resumes)?.resumes;
    const entry: Entry = {
      id: remark.id,
      source: "user",
      text: remark.text,
      timing,
      cancels: own.find((order) => order.cancels)?.cancels,
      unguarded: own.find((order) => order.unguarded)?.unguarded,
      forbidding: own.find((order) => order.forbidding)?.forbidding,
      amends: own.find((order) => order.amends)?.amends,
      resumes,
      answers:
        (timing !== "afterwards" && !resumes && executor.question && remark.number >= executor.question.answerFrom) ||
        undefined,
      exchanges,
    };
    entries.set(executor.name, entry);
    tx.emit({ type: "queued", executor: executor.name, entry });
    if (own.some((order) => order.opensLatch)) openLatch(tx, executor, remark.number);
    else isHeld ||= executor.latch !== undefined;
  }
  if (isHeld && !remark.verdict?.acts.some(({ kind, scope }) => kind === "stop" && scope !== "step"))
    tx.reply(remark.id, tx.words.stillHeld);
  return entries;
}

export function stepHeard({ scene }: Remark, { name }: Executor): string | undefined {
  return scene.steps.find(({ executor }) => executor === name)?.step;
}

function recipientOf(tx: Transition, remark: Remark, act: Act, parallel: boolean): Executor {
  const { state } = tx;
  const main = executorNamed(state, MAIN);
  if (act.target === undefined) {
    if (act.kind !== "delegate") return state.executors.get(remark.scene.focus) ?? main;
    return parallel && isBusy(main) ? hire(tx, remark, freeName(state, "helper")) : main;
  }
  // Only the user's own `@name` adds an executor. Any other unknown name was a subagent that has since ended.
  const isNew =
    act.target === addressOf(state, ownWordsOf(remark))?.name &&
    !remark.scene.steps.some(({ executor }) => executor === act.target);
  return state.executors.get(act.target) ?? (isNew ? hire(tx, remark, act.target) : main);
}

function hire(tx: Transition, remark: Remark, name: ExecutorName): Executor {
  const { state } = tx;
  const main = executorNamed(state, MAIN);
  if (state.executors.size >= LIMITS.executors) {
    tx.reply(remark.id, tx.words.tooManyExecutors(LIMITS.executors));
    return main;
  }
  const executor = addExecutor(tx, name);
  // A stop that jumped ahead of this remark covers the executor that it adds.
  if (main.latch && main.latch.openFrom > remark.number) closeLatch(tx, executor, main.latch.kind, main.latch.openFrom);
  return executor;
}

/** An amendment follows the remark it amends: into the same place in the same inbox, or into the turn that read it. */
function amendmentsFor(state: RoomState, remark: Remark, mayOpen: boolean): Order[] {
  const amends = remark.hearing?.amends;
  if (amends === undefined) return [];
  return remarkWithId(state, amends).holders.flatMap((name) => {
    const executor = state.executors.get(name);
    const timing =
      executor?.inbox.find((entry) => isRemark(entry, amends))?.timing === "afterwards" ? "afterwards" : "boundary";
    return executor ? [{ executor, timing, amends, opensLatch: mayOpen && timing !== "afterwards" }] : [];
  });
}
