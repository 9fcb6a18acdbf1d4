import type { CommandOf, Draft } from "../../protocol/commands.ts";
import { type ExecutorName, MAIN, NOTICE_PREFIX, type RemarkId } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Act, TriageContext, Verdict } from "../../protocol/verdict.ts";
import { isBusy, isUnfinished, remarkWithId } from "../../state/queries.ts";
import type { Preview } from "../../state/room.ts";
import type { Executor, Remark, RoomState } from "../../state/room-state.ts";
import type { Moment } from "../io.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { asks, kills, ruled } from "./acts.ts";
import { DOUBT_MS } from "./doubt.ts";
import { admitImages, captioned } from "./images.ts";
import { languageOf } from "./language.ts";
import { type Address, addressOf } from "./names.ts";
import { amendableRemark, sceneOf, triageContext } from "./scene.ts";
import { isShellCommand, startShell } from "./shell.ts";
import { runSlashCommand, slashCommandOf } from "./slash.ts";

const PASTED = "[pasted text]";

/** The one way in for the user's words, busy or idle: accept them, then give them a verdict or a lean. */
export function hear(tx: Transition, given: CommandOf<"say">): Outcome {
  const { state, moment } = tx;
  const { images, fault: faultInImages } = admitImages(tx.words, given.images);
  const say = images ? captioned(given, images) : given;
  const { text } = say;
  const id = say.id ?? freeRemarkId(state);
  const fault =
    faultInImages ??
    faultInText(tx, text) ??
    (state.remarks.has(id) || id.startsWith(NOTICE_PREFIX) ? tx.words.idTaken(id) : undefined);
  if (fault) return refused(fault);

  const slash = slashCommandOf(ownWords(say));
  const shell = !say.as && isShellCommand(ownWords(say));
  if (slash || shell) {
    tx.emit({ type: "accepted", remark: id, text, images, scene: sceneOf(state) });
    tx.emit({ type: "receipt", remark: id, takenFor: [{ kind: "command" }], holders: [] });
    if (slash) runSlashCommand(tx, remarkWithId(state, id), slashCommandOf(text) ?? slash);
    else startShell(tx, remarkWithId(state, id));
    return done();
  }

  const { verdict, context, earlier, words } = judge(state, moment, say);
  const refusal = verdict.cue === "stop-word" || verdict.cue === "continue" ? undefined : reasonToRefuse(tx, verdict);
  if (refusal) return refused(refusal);

  const amends = verdict.cue === "amends" ? (earlier?.hearing?.amends ?? earlier?.id) : undefined;
  const until = verdict.sure ? undefined : moment.at + DOUBT_MS;
  const language = languageOf(words.replaceAll(PASTED, ""));
  tx.emit({ type: "accepted", remark: id, text, images, scene: sceneOf(state), language });
  tx.emit({
    type: "triaged",
    remark: id,
    verdict,
    until,
    hearing: { context, now: say.now, amends, recalls: verdict.cue === "never-mind" ? state.lastRemark : undefined },
  });
  if (until !== undefined) tx.effects.push({ type: "consult", remark: id, text: words, context });
  return done();
}

/** What `hear` would take these words for. It changes nothing. */
export function preview(state: RoomState, moment: Moment, draft: Draft): Preview | undefined {
  if (draft.text.trim() === "" || slashCommandOf(ownWords(draft)) || isShellCommand(ownWords(draft))) return undefined;
  const { acts, cue, sure } = judge(state, moment, draft).verdict;
  const form = cue === "amends" ? "amendment" : cue === "continue" || cue === "never-mind" ? cue : undefined;
  const executor =
    acts.find(({ target }) => target)?.target ?? (acts[0]?.kind === "delegate" ? MAIN : sceneOf(state).focus);
  return { takenFor: form ? [{ kind: form }] : acts, sure, executor, parallel: cue === "parallel" };
}

interface Judgement {
  verdict: Verdict;
  context: TriageContext;
  earlier?: Remark;
  /** What triage reads. */
  words: string;
}

function judge(state: RoomState, moment: Moment, say: Draft & { as?: Act }): Judgement {
  const text = ownWords(say);
  const address = addressOf(state, text);
  const words = address?.rest ?? text;
  const context = triageContext(state, moment.at, address?.name);
  const earlier = amendableRemark(state, moment.at);
  const verdict: Verdict = say.as
    ? { acts: [{ target: address?.name ?? state.seat, ...say.as }], sure: true, by: "user" }
    : interpret(
        state,
        words.replaceAll(PASTED, "").trim() === "" ? ruled({ kind: "supplement" }) : moment.read(words, context),
        text,
        address,
        earlier,
      );
  return { verdict, context, earlier, words };
}

/** A paste is content: whatever it says, it is no stop, no command and no address. */
function ownWords({ text, pasted = [] }: Draft): string {
  return pasted.reduce((rest, paste) => rest.replace(paste, PASTED), text);
}

export function faultInText(tx: Transition, text: string): string | undefined {
  if (text.length > LIMITS.remarkCharacters) return tx.words.tooLong(text.length, LIMITS.remarkCharacters);
  return text.trim() === "" ? tx.words.empty : undefined;
}

function freeRemarkId({ remarks }: RoomState): RemarkId {
  let number = remarks.size + 1;
  while (remarks.has(`r${number}`)) number++;
  return `r${number}`;
}

function reasonToRefuse({ state, words }: Transition, verdict: Verdict): string | undefined {
  const executors = [...state.executors.values()];
  if (state.settings.mode === "refuse" && executors.some((executor) => isBusy(executor) && !executor.question))
    return words.refusedWhileBusy;
  const unread = executors.reduce((count, { inbox }) => count + inbox.length, state.pending.length);
  const joinsQueue = !verdict.acts.every((act) => asks(act) || act.kind === "stop");
  return joinsQueue && unread >= LIMITS.unreadRemarks ? words.tooManyUnread(LIMITS.unreadRemarks) : undefined;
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
  if (address && !state.executors.has(address.name))
    return ruled({ kind: cue === "progress" ? "status" : "delegate", target }, cue === "progress" ? cue : undefined);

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
    !earlier.verdict?.acts.every((act) => asks(act) || act.kind === "stop")
  ) {
    return ruled({ kind: "supplement", target }, cue);
  }

  const acts = address ? reading.acts.map((act) => addressedTo(address.name, act, cue === "progress")) : reading.acts;
  // With nothing running or held, every kind of order comes to the same, so doubt among them is not worth a wait.
  const nothingAtStake = [...state.executors.values()].every(
    (executor) => !executor.turn && !(executor.latch && isUnfinished(executor)),
  );
  const sure = reading.sure || (nothingAtStake && acts.every((act) => !asks(act) && act.kind !== "stop"));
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
