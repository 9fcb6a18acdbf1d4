import { callsOf, hasImages, type Message, textOf } from "../protocol/model.ts";
import type { Handlers } from "./evolve.ts";
import { executorNamed } from "./queries.ts";
import { addUsage, estimateTokens, tokensOf } from "./usage.ts";

function withoutImages(message: Message): Message {
  if (!hasImages(message)) return message;
  return { role: "user", text: `${message.text}\n\n[Images came with this, but you cannot be shown them.]` };
}

export const evolveTurn = {
  briefed(state, { executor, system }): void {
    executorNamed(state, executor).system = system;
  },

  "turn-started"(state, { executor: name, turn, task, resumes, at }): void {
    const executor = executorNamed(state, name);
    executor.turn = { id: turn, startedAt: at, answered: false };
    executor.task = { title: task, words: resumes ? (executor.task?.words ?? []) : [] };
    if (!resumes && executor.compaction === "fresh") executor.compaction = undefined;
    state.counts.turns++;
    state.idle = false;
  },

  "turn-ended"(state, { executor: name, outcome }): void {
    const executor = executorNamed(state, name);
    executor.turn = undefined;
    if (executor.task) executor.task.outcome = outcome;
    if (executor.worktree && outcome !== "interrupted") executor.errand = "collecting";
  },

  latched(state, { executor: name, latch }): void {
    const executor = executorNamed(state, name);
    executor.latch = latch;
    if (latch.kind === "paused") return;
    if (executor.turn) executor.turn.ending ??= latch.kind;
    if (executor.compaction === "wanted") executor.compaction = undefined;
    executor.retry = undefined;
    if (latch.kind !== "stopped") return;
    executor.question = undefined;
    executor.inbox = executor.inbox.map((entry) =>
      entry.source === "user" && entry.timing !== "afterwards" && !entry.forbidding
        ? { ...entry, beforeStop: true, resumes: undefined }
        : entry,
    );
  },

  unlatched(state, { executor }): void {
    executorNamed(state, executor).latch = undefined;
  },

  asked(state, { executor, question }): void {
    executorNamed(state, executor).question = { text: question, answerFrom: state.remarks.size + 1 };
    state.lastReply = question;
  },

  "compaction-wanted"(state, { executor }): void {
    executorNamed(state, executor).compaction = "wanted";
    state.idle = false;
  },

  "request-started"(state, { executor, step, compaction, at }): void {
    executorNamed(state, executor).request = { id: step, startedAt: at, compacts: compaction !== undefined };
    state.counts.steps++;
  },

  responded(state, { executor: name, message, usage }): void {
    const executor = executorNamed(state, name);
    const text = textOf(message);
    if (!executor.agent || text !== "") executor.history.push(message);
    executor.round = callsOf(message);
    // Some servers report no usage.
    if (!executor.agent)
      executor.contextTokens =
        tokensOf(usage) || executor.contextTokens + estimateTokens(JSON.stringify(message.parts));
    executor.request = undefined;
    executor.retry = undefined;
    if (executor.compaction === "fresh") executor.compaction = undefined;
    if (executor.turn) executor.turn.answered = executor.round.length === 0;
    if (text !== "") state.lastReply = text;
    addUsage(state.usage.executor, usage);
  },

  compacted(state, { executor: name, text, usage }): void {
    const executor = executorNamed(state, name);
    executor.history = [{ role: "user", text }];
    executor.contextTokens = estimateTokens(text);
    executor.request = undefined;
    executor.retry = undefined;
    executor.compaction = "fresh";
    addUsage(state.usage.executor, usage);
  },

  "request-failed"(state, { executor: name, failure, retryAt, usage }): void {
    const executor = executorNamed(state, name);
    const attempts = (executor.retry?.attempts ?? 0) + 1;
    const overflows = (executor.retry?.overflows ?? 0) + Number(failure.kind === "overflow");
    executor.request = undefined;
    executor.retry = retryAt === undefined ? undefined : { at: retryAt, attempts, overflows, reason: failure.message };
    if (usage) addUsage(state.usage.executor, usage);
  },

  "images-dropped"(state, { executor: name }): void {
    const executor = executorNamed(state, name);
    executor.history = executor.history.map(withoutImages);
  },

  "request-dropped"(state, { executor }): void {
    executorNamed(state, executor).request = undefined;
  },
} satisfies Partial<Handlers>;
