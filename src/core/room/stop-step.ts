import type { ExecutorName } from "../../protocol/ids.ts";
import { executorNamed, isBusy, ownWordsOf, runningCall, titleOf, topExecutors } from "../../state/queries.ts";
import type { Call, Remark, RoomState } from "../../state/room-state.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { queueNotice } from "../turn/inbox.ts";
import { cancelCall } from "../turn/interrupt.ts";
import { type Order, stepHeard } from "./orders.ts";
import { sceneOf } from "./scene.ts";
import { awaitStop, noSuchExecutor } from "./stop.ts";

const WORD = /[a-z][a-z\d]{1,}/g;
const COMMON_WORDS = new Set("the that this it and to in of on for run is kill stop".split(" "));
const MEANS_A_JOB = /background|server|watcher|daemon|\bjob\b|后台|後台|背景|服务|服務/i;

/** Ends the one command or job that a remark picks out. Where that is unclear, the executor gets the words instead. */
export function stopStep(tx: Transition, remark: Remark, target?: ExecutorName): Order[] {
  const { state } = tx;
  const call = pickCall(state, remark, target);
  const executor = state.executors.get(call?.executor ?? target ?? remark.scene.focus);
  if (!executor || (!isBusy(executor) && state.calls.size === 0)) {
    tx.reply(remark.id, tx.words.nothingRunning);
    return [];
  }
  if (call) {
    cancelCall(tx, call, "stop");
    awaitStop(tx, "step", [call.id], remark);
  }
  // The executor reads why its command ended, so that it does not simply run it again.
  return call?.isJob ? [] : [{ executor, timing: isBusy(executor) ? "now" : "boundary" }];
}

/** `target` is a job's id, or the executor whose running command is to end. */
export function stopStepByCommand(tx: Transition, target = sceneOf(tx.state).focus, remark?: Remark): Outcome {
  const { state } = tx;
  const named = state.executors.get(target);
  const call = named ? runningCall(state, named) : state.calls.get(target);
  if (!call) return named ? refused(tx.words.nothingRunning) : noSuchExecutor(tx, target);
  if (!call.isJob) {
    queueNotice(tx, executorNamed(state, call.executor), {
      source: "room",
      timing: "now",
      text: "The user ended that command. Go on with the task without running it again.",
    });
  }
  cancelCall(tx, call, "stop");
  awaitStop(tx, "step", [call.id], remark);
  return done();
}

function pickCall(state: RoomState, remark: Remark, target?: ExecutorName): Call | undefined {
  const heard = (call: Call): boolean => stepHeard(remark, executorNamed(state, call.executor)) === call.id;
  const candidates = [...state.calls.values()].filter(
    (call) => (call.isJob || heard(call)) && (target === undefined || call.executor === target),
  );
  const words = ownWordsOf(remark).slice(0, 500);
  const said = new Set(words.toLowerCase().match(WORD));
  const mentions = (call: Call): number =>
    new Set(
      `${call.id} ${titleOf(call)}`
        .toLowerCase()
        .match(WORD)
        ?.filter((word) => said.has(word) && !COMMON_WORDS.has(word)),
    ).size;

  const most = Math.max(0, ...candidates.map(mentions));
  const likeliest = candidates.filter((call) => mentions(call) === most);
  if (most > 0 && likeliest.length === 1) return likeliest[0];
  const meansAJob = MEANS_A_JOB.test(words) && likeliest.some(({ isJob }) => isJob);
  const owners = target === undefined ? topExecutors(state).map(({ name }) => name) : [target];
  const left = likeliest.filter((call) => (meansAJob ? call.isJob : heard(call) && owners.includes(call.executor)));
  return left.length === 1 ? left[0] : undefined;
}
