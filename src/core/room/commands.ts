import type { Command, CommandOf } from "../../protocol/commands.ts";
import { MAIN } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { executorNamed, runningCall } from "../../state/queries.ts";
import type { Executor, Remark } from "../../state/room-state.ts";
import { hire } from "../agent/link.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { denyCall } from "../turn/call-end.ts";
import { queueNotice } from "../turn/inbox.ts";
import { detach } from "../turn/interrupt.ts";
import { resume } from "./controls.ts";
import { describeModels, switchModel } from "./models.ts";
import { revise } from "./revise.ts";
import { sceneOf } from "./scene.ts";
import { noSuchExecutor, stop } from "./stop.ts";
import { stopStepByCommand } from "./stop-step.ts";

/** Carries out any command but `say`. `remark` is the slash command that asked for it, if one did. */
export function perform(tx: Transition, command: Exclude<Command, { type: "say" }>, remark?: Remark): Outcome {
  const { state, words } = tx;
  switch (command.type) {
    case "withdraw":
    case "edit":
    case "reorder":
    case "promote":
    case "overrule":
      return revise(tx, command);
    case "stop": {
      const { scope = "session", target } = command;
      return scope === "step" ? stopStepByCommand(tx, target, remark) : stop(tx, { scope, target, remark });
    }
    case "continue":
      return resume(tx, command.target);
    case "approve":
      return approve(tx, command);
    case "notify":
      return notify(tx, command);
    case "background":
      return withExecutor(tx, command.target, background);
    case "compact":
      return withExecutor(tx, command.target, compact);
    case "hire":
      return hire(tx, command);
    case "seat":
      if (command.target !== undefined && !state.executors.has(command.target))
        return noSuchExecutor(tx, command.target);
      tx.emit({ type: "seated", executor: command.target });
      return done(command.target === undefined ? words.reception : words.direct(command.target));
    case "configure": {
      const { type, id, ...settings } = command;
      const chosen = Object.entries(settings).filter(([, value]) => value !== undefined);
      tx.emit({ type: "configured", settings: Object.fromEntries(chosen) });
      return done(command.effort ? describeModels(tx) : words.settings(state.settings));
    }
    case "model":
      return switchModel(tx, command, remark);
  }
}

export function withExecutor(
  tx: Transition,
  target: string | undefined,
  act: (tx: Transition, executor: Executor) => Outcome,
): Outcome {
  const name = target ?? sceneOf(tx.state).focus;
  const executor = tx.state.executors.get(name);
  return executor ? act(tx, executor) : noSuchExecutor(tx, name);
}

/** Only an answer to this id, given after the question was put, counts. No remark ever does. */
function approve(tx: Transition, { id, decision }: CommandOf<"approve">): Outcome {
  const call = tx.state.calls.get(id);
  if (call?.approval !== "asked") return refused(tx.words.noSuchApproval);
  tx.emit({ type: "approval-given", executor: call.executor, step: id, decision });
  if (decision === "deny") denyCall(tx, call, "Denied by the user. It did not run.");
  return done();
}

/** A notice is never triaged, so whatever it says, it stops nothing and opens no latch. */
function notify(tx: Transition, { source, text, wake }: CommandOf<"notify">): Outcome {
  const main = executorNamed(tx.state, MAIN);
  if (text.length > LIMITS.noticeCharacters) return refused(tx.words.tooLong(text.length, LIMITS.noticeCharacters));
  if (main.inbox.filter((entry) => entry.source === "outside").length >= LIMITS.unreadNotices)
    return refused(tx.words.tooManyUnread(LIMITS.unreadNotices));
  queueNotice(tx, main, { source: "outside", from: source, text, timing: wake ? "boundary" : "quiet" });
  return done();
}

function background(tx: Transition, executor: Executor): Outcome {
  const call = runningCall(tx.state, executor);
  if (!call?.traits?.detachable || call.startedAt === undefined || call.cancelled || executor.latch)
    return refused(tx.words.nothingToBackground);
  detach(tx, executor, call, "Moved to the background by the user");
  return done();
}

function compact(tx: Transition, executor: Executor): Outcome {
  if (executor.agent) return refused(tx.words.ownHistory(executor.agent.name));
  if (executor.history.length === 0) return refused(tx.words.nothingToCompact);
  tx.emit({ type: "compaction-wanted", executor: executor.name, cause: "asked" });
  return done(executor.latch?.kind === "paused" ? tx.words.stillHeld : undefined);
}
