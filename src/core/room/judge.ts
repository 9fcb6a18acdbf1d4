import type { Draft } from "../../protocol/commands.ts";
import type { ExecutorName } from "../../protocol/ids.ts";
import type { Act, TriageContext, Verdict } from "../../protocol/verdict.ts";
import { isBusy, isUnfinished } from "../../state/queries.ts";
import type { Executor, Remark, RoomState } from "../../state/room-state.ts";
import type { Moment } from "../io.ts";
import { asks, kills, ruled, stops } from "./acts.ts";
import { type Address, addressOf } from "./names.ts";
import { triageContext } from "./scene.ts";

export const PASTED = "[pasted text]";

export interface Judgement {
  verdict: Verdict;
  context: TriageContext;
  /** What triage reads. */
  words: string;
}

/** The verdict or the lean for a remark that is no command. `earlier` is the one that it might amend. */
export function judge(state: RoomState, moment: Moment, say: Draft & { as?: Act }, earlier?: Remark): Judgement {
  const text = ownWords(say);
  const address = addressOf(state, text);
  const words = address?.rest ?? text;
  const context = triageContext(state, earlier, address?.name);
  const verdict: Verdict = say.as
    ? { acts: [{ target: address?.name ?? state.seat, ...say.as }], sure: true, by: "user" }
    : interpret(
        state,
        words.replaceAll(PASTED, "").trim() === "" ? ruled({ kind: "supplement" }) : moment.read(words, context),
        text,
        address,
        earlier,
      );
  return { verdict, context, words };
}

/** The words with a mark in place of each paste. */
export function ownWords({ text, pasted = [] }: Draft): string {
  return pasted.reduce((rest, paste) => rest.replace(paste, PASTED), text);
}

/** What code settles before triage's reading counts: the address, the seat, the mode, an open question, an amendment. */
function interpret(state: RoomState, reading: Verdict, text: string, address?: Address, earlier?: Remark): Verdict {
  const { cue } = reading;
  const named = address?.name ?? state.seat;
  const [first = { kind: "supplement" }] = reading.acts;
  const target = named ?? first.target;

  if (address?.rest.trim() === "") return ruled({ kind: "status", target }, "progress");
  if (cue === "stop-word") {
    const direct = state.seat !== undefined && first.scope !== "pause";
    return ruled(
      { ...first, target: address?.name ?? first.target ?? state.seat, ...(direct && { scope: "turn" }) },
      cue,
    );
  }
  if (address && !state.executors.has(address.name)) {
    if (cue === "progress") return ruled({ kind: "status", target }, cue);
    // Nobody is hired in order to be stopped: the name is mistyped.
    return ruled({ kind: reading.sure && reading.acts.every(stops) ? "stop" : "delegate", target });
  }

  const asker = askerOf(state, target);
  if (cue === "continue" && (!asker || asker.latch)) return ruled({ kind: "supplement", target }, cue);
  if (asker && isAnswer(state, asker, reading, text))
    return ruled({ kind: "supplement", target: asker.name, forbidding: first.forbidding });
  if (state.seat && !address) return ruled({ kind: "supplement", target });
  if (state.settings.mode === "queue") return ruled({ kind: "delegate", target: named });
  if (cue === "never-mind") return ruled({ kind: "supplement", target }, cue);

  const amends = cue === "amends" && earlier !== undefined && (named === undefined || earlier.holders.includes(named));
  if (
    amends &&
    !reading.acts.some((act) => kills(act) || act.forbidding) &&
    !earlier.verdict?.acts.every((act) => asks(act) || stops(act))
  ) {
    // Once the work that it began has ended or been stopped, the same words sent again are the next task.
    const reader = state.executors.get(earlier.readBy[0] ?? "");
    return reader && !isBusy(reader) && earlier.holders.length === 1
      ? ruled({ kind: "delegate", target: reader.name })
      : ruled({ kind: "supplement", target }, cue);
  }

  const acts = address ? reading.acts.map((act) => addressedTo(address.name, act, cue === "progress")) : reading.acts;
  // With nothing running or held, every kind of order comes to the same, so doubt among them is not worth a wait.
  const nothingAtStake = [...state.executors.values()].every(
    (executor) => !executor.turn && !(executor.latch && isUnfinished(executor)),
  );
  const sure = reading.sure || (nothingAtStake && acts.every((act) => !asks(act) && !stops(act)));
  return { ...reading, acts, sure, cue: cue === "amends" ? undefined : cue };
}

/** The user has picked who is to hear this, so reception keeps nothing but a plain "how far along?". */
export function addressedTo(target: ExecutorName, act: Act, plainProgress = false): Act {
  return asks(act) && !plainProgress ? { kind: "supplement", target } : { ...act, target };
}

/** Who last asked something that is still open. A question in prose lapses once the user has turned to other work. */
function askerOf(state: RoomState, target?: ExecutorName): Executor | undefined {
  const isOpen = ({ name, question, turn }: Executor): boolean =>
    question !== undefined &&
    (target === undefined
      ? turn !== undefined || (state.lastOrder?.number ?? 0) < question.answerFrom
      : name === target);
  const askers = [...state.executors.values()].filter(isOpen);
  return askers.sort((a, b) => (a.question?.answerFrom ?? 0) - (b.question?.answerFrom ?? 0)).at(-1);
}

/** Anything answers an open question, "no" and "ok" included, but a clear aside or a clear word to others at work. */
function isAnswer(state: RoomState, asker: Executor, { sure, acts, cue }: Verdict, text: string): boolean {
  if (!sure) return true;
  if (acts.every(asks) && (cue === "progress" || /[?？]\s*$/.test(text))) return false;
  const othersAtWork = [...state.executors.values()].some((other) => other !== asker && isBusy(other));
  return (
    !(acts.some(kills) && othersAtWork) &&
    !acts.some(({ kind }) => kind === "stop" && state.calls.size > (asker.call ? 1 : 0))
  );
}
