import type { RemarkId } from "../protocol/ids.ts";
import type { Entry } from "../protocol/inbox.ts";
import { clipMiddle } from "../protocol/text.ts";
import type { Handlers } from "./evolve.ts";
import {
  executorNamed,
  imagesFor,
  isHanded,
  isRemark,
  remarkWithId,
  runningCall,
  runTime,
  unreadHolders,
  waitsForBoundary,
} from "./queries.ts";
import type { RoomState } from "./room-state.ts";
import { addUsage, estimateTokens, IMAGE_TOKENS } from "./usage.ts";

const REMEMBERED_EXCHANGES = 6;
/** A prohibition is quoted in every later history, which one with a huge paste would fill for good. */
const PROHIBITION_CHARACTERS = 8000;

function pullFromInboxes(state: RoomState, id: RemarkId): void {
  for (const executor of unreadHolders(state, id)) {
    executor.inbox = executor.inbox.filter((entry) => !isRemark(entry, id));
    if (!isHanded(executor, id)) remarkWithId(state, id).way = undefined;
  }
}

function leavePending(state: RoomState, id: RemarkId): void {
  state.pending = state.pending.filter((other) => other !== id);
  remarkWithId(state, id).doubtUntil = undefined;
}

/** Entries are shared with the events that queued them, so a change makes a new one. */
function reviseEntries(state: RoomState, id: RemarkId, change: Partial<Entry>): void {
  for (const executor of unreadHolders(state, id)) {
    executor.inbox = executor.inbox.map((entry) => (isRemark(entry, id) ? { ...entry, ...change } : entry));
  }
}

export const evolveRemark = {
  accepted(state, { remark: id, text, images, scene, language, at }): void {
    state.remarks.set(id, { id, number: state.remarks.size + 1, text, images, at, scene, holders: [], readBy: [] });
    if (!state.settings.languageFixed) state.settings.language = language ?? state.settings.language;
    state.idle = false;
  },

  triaged(state, { remark: id, verdict, until, hearing }): void {
    const remark = remarkWithId(state, id);
    if (hearing) {
      remark.hearing = hearing;
      if (verdict.cue !== "continue" && verdict.cue !== "never-mind") state.lastRemark = id;
    }
    Object.assign(remark, { verdict, doubtUntil: until });
    if (!state.pending.includes(id)) state.pending.push(id);
  },

  receipt(state, { remark: id, takenFor, holders, doubtful, at }): void {
    Object.assign(remarkWithId(state, id), { takenFor, holders, doubtful, routedAt: at });
    leavePending(state, id);
  },

  overruled(state, { remark }): void {
    pullFromInboxes(state, remark);
    state.idle = false;
  },

  queued(state, { executor: name, entry, at }): void {
    const executor = executorNamed(state, name);
    const call = runningCall(state, executor);
    if (call && waitsForBoundary(entry) && !executor.inbox.some(waitsForBoundary))
      call.awaitedSince = runTime(call, at);

    const amended = executor.inbox.findLastIndex(
      (other) => entry.amends !== undefined && (other.amends ?? other.id) === entry.amends,
    );
    executor.inbox.splice(amended < 0 ? executor.inbox.length : amended + 1, 0, entry);

    if (entry.source !== "user") state.counts.notices++;
    else {
      // A remark that reaches several executors was meant for the first.
      const { number } = remarkWithId(state, entry.id);
      if (number > (state.lastOrder?.number ?? 0)) state.lastOrder = { number, executor: name };
    }
    if (entry.answers) executor.question = undefined;
  },

  delivered(state, { executor: name, entries, text, at }): void {
    const executor = executorNamed(state, name);
    const read = executor.inbox.filter(({ id }) => entries.includes(id));
    const images = read.flatMap((entry) => imagesFor(state, entry));
    for (const entry of read) {
      if (entry.source === "user" || entry.source === "parent") executor.task?.words.push(entry.text);
      const rule = entry.forbidding && clipMiddle(entry.text, PROHIBITION_CHARACTERS);
      if (rule && !executor.prohibitions.includes(rule)) executor.prohibitions.push(rule);
      if (entry.source !== "user") continue;
      const remark = remarkWithId(state, entry.id);
      remark.readBy.push(name);
      remark.readAt ??= at;
      executor.question = undefined;
    }
    executor.inbox = executor.inbox.filter(({ id }) => !entries.includes(id));
    executor.history.push({ role: "user", text, ...(images.length > 0 && { images }) });
    executor.contextTokens += estimateTokens(text) + images.length * IMAGE_TOKENS;
    if (executor.turn) executor.turn.answered = false;
  },

  withdrawn(state, { remark }): void {
    remarkWithId(state, remark).withdrawn = true;
    pullFromInboxes(state, remark);
    leavePending(state, remark);
  },

  edited(state, { remark, text, ownWords, scene }): void {
    const edited = remarkWithId(state, remark);
    edited.text = text;
    edited.hearing &&= { ...edited.hearing, ownWords };
    reviseEntries(state, remark, { text });
    if (!scene) return;
    pullFromInboxes(state, remark);
    leavePending(state, remark);
    Object.assign(edited, { scene, number: state.remarks.size + 0.5, holders: [], takenFor: undefined });
    state.idle = false;
  },

  reordered(state, { remark, before }): void {
    for (const executor of unreadHolders(state, remark)) {
      const moved = executor.inbox.filter((entry) => isRemark(entry, remark));
      const rest = executor.inbox.filter((entry) => !moved.includes(entry));
      executor.inbox = rest.toSpliced(
        Math.max(
          0,
          rest.findIndex(({ id }) => id === before),
        ),
        0,
        ...moved,
      );
    }
  },

  promoted(state, { remark }): void {
    const promoted = remarkWithId(state, remark);
    promoted.hearing &&= { ...promoted.hearing, now: true };
    reviseEntries(state, remark, { timing: "now", beforeStop: undefined });
  },

  answering(state, { remark }): void {
    state.answering.push(remark);
  },

  consulted(state, { outcome }): void {
    if (outcome.ok) addUsage(state.usage.reception, outcome.usage);
  },

  reply(state, { remark: id, text, by }): void {
    if (by !== "model") return;
    const { number, text: question, images } = remarkWithId(state, id);
    const exchange = { number, question, answer: text, pictured: images && id };
    state.exchanges = [...state.exchanges, exchange].slice(-REMEMBERED_EXCHANGES);
    state.lastReply = text;
  },

  answered(state, { remark }): void {
    state.answering = state.answering.filter((other) => other !== remark);
  },
} satisfies Partial<Handlers>;
