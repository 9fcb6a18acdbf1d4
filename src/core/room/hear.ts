import type { CommandOf, Draft } from "../../protocol/commands.ts";
import { MAIN, NOTICE_PREFIX, type RemarkId } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { isShellCommand } from "../../protocol/slash.ts";
import type { Verdict } from "../../protocol/verdict.ts";
import { isBusy, remarkWithId } from "../../state/queries.ts";
import type { Preview } from "../../state/room.ts";
import type { RoomState } from "../../state/room-state.ts";
import type { Moment } from "../io.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { asks, stops } from "./acts.ts";
import { pronounce } from "./doubt.ts";
import { admitImages, captioned } from "./images.ts";
import { judge, ownWords, PASTED } from "./judge.ts";
import { languageOf } from "./language.ts";
import { amendableRemark, sceneOf } from "./scene.ts";
import { startShell } from "./shell.ts";
import { runSlashCommand, slashCommandOf } from "./slash.ts";
import { noSuchExecutor } from "./stop.ts";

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
  if (say.as?.target !== undefined && !state.executors.has(say.as.target)) return noSuchExecutor(tx, say.as.target);

  const own = ownWords(say);
  const slash = slashCommandOf(own);
  const shell = !say.as && isShellCommand(own);
  if (slash || shell) {
    tx.emit({ type: "accepted", remark: id, text, images, scene: sceneOf(state) });
    tx.emit({ type: "receipt", remark: id, takenFor: [{ kind: "command" }], holders: [] });
    if (slash) runSlashCommand(tx, remarkWithId(state, id), slashCommandOf(text) ?? slash, say.pasted);
    else startShell(tx, remarkWithId(state, id));
    return done();
  }

  const earlier = amendableRemark(state, moment.at);
  const judgement = judge(state, moment, say, earlier);
  const { verdict, words } = judgement;
  const refusal = reasonToRefuse(tx, verdict);
  if (refusal) return refused(refusal);

  const amends = verdict.cue === "amends" ? (earlier?.hearing?.amends ?? earlier?.id) : undefined;
  const language = languageOf(words.replaceAll(PASTED, ""));
  tx.emit({ type: "accepted", remark: id, text, images, scene: sceneOf(state), language });
  pronounce(tx, id, judgement, {
    ownWords: own === text ? undefined : own,
    now: say.now,
    amends,
    recalls: verdict.cue === "never-mind" ? state.lastRemark : undefined,
  });
  return done();
}

/** What `hear` would take these words for. It changes nothing. */
export function preview(state: RoomState, moment: Moment, draft: Draft): Preview | undefined {
  if (draft.text.trim() === "" || slashCommandOf(ownWords(draft)) || isShellCommand(ownWords(draft))) return undefined;
  const { acts, cue, sure } = judge(state, moment, draft, amendableRemark(state, moment.at)).verdict;
  const form = cue === "amends" ? "amendment" : cue === "continue" || cue === "never-mind" ? cue : undefined;
  const executor =
    acts.find(({ target }) => target)?.target ?? (acts[0]?.kind === "delegate" ? MAIN : sceneOf(state).focus);
  return { takenFor: form ? [{ kind: form }] : acts, sure, executor, parallel: cue === "parallel" };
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
  if (verdict.cue === "continue" || verdict.acts.every(stops)) return undefined;
  const executors = [...state.executors.values()];
  if (state.settings.mode === "refuse" && executors.some((executor) => isBusy(executor) && !executor.question))
    return words.refusedWhileBusy;
  const unread = executors.reduce((count, { inbox }) => count + inbox.length, state.pending.length);
  const joinsQueue = verdict.cue !== "never-mind" && !verdict.acts.every((act) => asks(act) || stops(act));
  return joinsQueue && unread >= LIMITS.unreadRemarks ? words.tooManyUnread(LIMITS.unreadRemarks) : undefined;
}
