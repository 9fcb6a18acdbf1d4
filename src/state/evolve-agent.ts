import type { Handlers } from "./evolve.ts";
import { agentOf, executorNamed, remarkWithId } from "./queries.ts";
import type { OutsideAgent } from "./room-state.ts";
import { addUsage, estimateTokens } from "./usage.ts";

/** What was handed over and not read goes again. Of a prompt, there is no telling whether it was seen. */
function endPrompt(agent: OutsideAgent): void {
  const seen = agent.handed.filter(({ steers, unsure }) => unsure || !steers).flatMap(({ entries }) => entries);
  Object.assign(agent, { prompt: undefined, handed: [], maybeSeen: [...new Set([...agent.maybeSeen, ...seen])] });
}

export const evolveAgent = {
  assigned(state, { executor: name, agent, record }): void {
    const executor = executorNamed(state, name);
    executor.agent = agent === undefined ? undefined : { name: agent, handed: [], maybeSeen: [] };
    executor.compaction = undefined;
    executor.retry = undefined;
    if (record === undefined) return;
    executor.history = [{ role: "user", text: record }];
    executor.contextTokens = estimateTokens(record);
  },

  "agent-starting"(state, { executor }): void {
    agentOf(state, executor).link = "starting";
  },

  "agent-awaited"(state): void {
    state.idle = false;
  },

  "agent-ready"(state, { executor, session, abilities }): void {
    const agent = agentOf(state, executor);
    const briefed = agent.briefed && session !== undefined && session === agent.session;
    Object.assign(agent, { link: "ready", session, abilities, briefed });
  },

  "agent-gone"(state, { executor }): void {
    const agent = agentOf(state, executor);
    endPrompt(agent);
    Object.assign(agent, { link: undefined, frozen: false });
  },

  "agent-frozen"(state, { executor, frozen }): void {
    agentOf(state, executor).frozen = frozen;
  },

  handed(state, { executor: name, message, entries, text, steers }): void {
    const executor = executorNamed(state, name);
    const agent = agentOf(state, name);
    agent.handed.push({ id: message, entries, text, steers });
    agent.maybeSeen = agent.maybeSeen.filter((id) => !entries.includes(id));
    if (!steers) agent.prompt = {};
    // A queued task that has opened its turn belongs to it, even if it has to be sent again.
    executor.inbox = executor.inbox.map((entry) =>
      entry.timing === "afterwards" && entries.includes(entry.id) ? { ...entry, timing: "boundary" } : entry,
    );
    state.counts.messages++;
  },

  "hand-settled"(state, { executor, message, read }): void {
    const agent = agentOf(state, executor);
    agent.handed = agent.handed.flatMap((handed) =>
      handed.id !== message ? [handed] : read ? [] : [{ ...handed, unsure: true }],
    );
    agent.briefed ||= read;
  },

  "prompt-cancelled"(state, { executor, at }): void {
    agentOf(state, executor).prompt = { cancelledAt: at };
  },

  "prompt-ended"(state, { executor: name, answered, usage }): void {
    const { turn } = executorNamed(state, name);
    endPrompt(agentOf(state, name));
    if (turn) turn.answered = answered;
    if (usage) addUsage(state.usage.executor, usage);
  },

  carried(state, { remark, way }): void {
    remarkWithId(state, remark).way = way;
  },
} satisfies Partial<Handlers>;
