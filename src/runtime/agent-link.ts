import type { AgentEffect, AgentInput, UrgentAgentEffect } from "../core/io.ts";
import type { AgentCall, AgentMessage, AgentReport, AgentSession } from "../protocol/agent.ts";
import { messageOf } from "../protocol/errors.ts";
import type { ExecutorName } from "../protocol/ids.ts";
import { agentCallWithId, executorNamed } from "../state/queries.ts";
import type { Executor } from "../state/room-state.ts";
import type { Host } from "./performer.ts";
import type { Agents } from "./ports.ts";

type Start = Extract<AgentEffect, { type: "agent-start" }>;

/** One life of one outside agent: effects go to it, and what it does comes back as inputs, in order. */
export class AgentLink {
  readonly #agents: Agents;
  readonly #host: Host;
  readonly #name: ExecutorName;
  readonly #workspace: string;
  readonly #life = new AbortController();
  readonly #asking = new Map<string, (allowed: boolean) => void>();
  #session: AgentSession | undefined;
  #prompting = false;
  #heard: Promise<void> = Promise.resolve();

  constructor(agents: Agents, host: Host, start: Start) {
    this.#agents = agents;
    this.#host = host;
    this.#name = start.executor;
    this.#workspace = start.workspace;
    this.#start(start).catch((error) => this.#tell({ kind: "gone", reason: messageOf(error) }));
  }

  perform(effect: Exclude<AgentEffect, Start> | UrgentAgentEffect): void {
    try {
      this.#perform(effect, this.#session);
    } catch (error) {
      this.#tell({ kind: "gone", reason: messageOf(error) });
    }
  }

  #perform(effect: Exclude<AgentEffect, Start> | UrgentAgentEffect, session?: AgentSession): void {
    switch (effect.type) {
      case "agent-hand":
        this.#hand(effect);
        break;
      case "agent-allow":
      case "agent-deny":
        // Leave can be overtaken by a stop while it waits for the journal. The stop's denial has then come first.
        this.#asking.get(effect.id)?.(effect.type === "agent-allow" && !this.#isCancelling());
        this.#asking.delete(effect.id);
        break;
      case "agent-clear":
        if (effect.way === "backgrounded") session?.background?.(effect.id);
        else session?.cancelCall?.(effect.id);
        break;
      case "agent-end-job":
        if (session?.endJob) session.endJob(effect.id);
        else this.#tell({ kind: "result", id: effect.id, outcome: "interrupted", text: "" });
        break;
      case "agent-cancel":
        if (this.#prompting) session?.cancel();
        break;
      case "agent-freeze":
        session?.freeze?.(effect.frozen);
        break;
      case "agent-dismiss":
        this.#life.abort();
        for (const answer of this.#asking.values()) answer(false);
        break;
    }
  }

  async #start({ agent, workspace, resume }: Start): Promise<void> {
    const session = await this.#agents.find(agent).start({
      workspace,
      resume,
      signal: this.#life.signal,
      report: (report) => this.#inOrder(() => this.#take(report)),
      ask: (call) =>
        new Promise((resolve) => {
          if (this.#life.signal.aborted) return resolve(false);
          this.#asking.set(call.id, resolve);
          this.#inOrder(() => this.#takeCall(call, true));
        }),
    });
    this.#session = session;
    const abilities = {
      steer: session.steer !== undefined,
      cancelStep: session.cancelCall !== undefined,
      background: session.background !== undefined,
      endJob: session.endJob !== undefined,
      freeze: session.freeze !== undefined,
      liveOutput: session.liveOutput === true,
    };
    this.#tell({ kind: "ready", session: session.id, abilities });
  }

  #hand({ message: id, text, images, steers }: Extract<AgentEffect, { type: "agent-hand" }>): void {
    const message: AgentMessage = {
      text,
      ...(images.length > 0 && { images }),
      read: () => this.#tell({ kind: "settled", message: id, read: true }),
      unsure: () => this.#tell({ kind: "settled", message: id, read: false }),
    };
    if (this.#isCancelling()) {
      if (!steers) this.#tell({ kind: "prompt-done" });
    } else if (!steers) void this.#prompt(message);
    else if (this.#prompting) this.#session?.steer?.(message);
  }

  async #prompt(message: AgentMessage): Promise<void> {
    this.#prompting = true;
    let outcome: AgentInput;
    try {
      outcome = { kind: "prompt-done", usage: await this.#session?.prompt(message) };
    } catch (error) {
      outcome = { kind: "prompt-done", error: messageOf(error) };
    }
    this.#prompting = false;
    this.#tell(outcome);
  }

  async #take(report: AgentReport): Promise<void> {
    const { show, snapshot, submit } = this.#host;
    switch (report.type) {
      case "text": {
        if (!this.#executor().request) this.#submit({ kind: "speaks" });
        const step = this.#executor().request?.id;
        if (step) show({ type: "delta", step, text: report.text });
        break;
      }
      case "output": {
        const step = agentCallWithId(snapshot().state, this.#name, report.id)?.id;
        if (!step) break;
        show({ type: "output", step, tail: report.tail });
        if (report.progress !== snapshot().live.get(step)?.progress)
          show({ type: "progress", step, fraction: report.progress });
        break;
      }
      case "call":
        return this.#takeCall(report.call, false);
      case "result":
        this.#submit({ kind: "result", id: report.id, outcome: report.outcome, text: report.text, diff: report.diff });
        break;
      case "news":
        submit({ type: "news", text: report.text });
        break;
      case "gone":
        this.#submit({ kind: "gone", reason: report.reason });
        break;
    }
  }

  async #takeCall(call: AgentCall, asks: boolean): Promise<void> {
    this.#submit({ kind: "call", call, asks, traits: await this.#agents.inspect(call, this.#workspace) });
  }

  #inOrder(step: () => void | Promise<void>): void {
    this.#heard = this.#heard
      .then(() => (this.#life.signal.aborted ? undefined : step()))
      .catch((error) => this.#submit({ kind: "gone", reason: messageOf(error) }));
  }

  #tell(input: AgentInput): void {
    this.#inOrder(() => this.#submit(input));
  }

  #submit(input: AgentInput): void {
    if (!this.#life.signal.aborted) this.#host.submit({ type: "agent", executor: this.#name, input });
  }

  #executor(): Executor {
    return executorNamed(this.#host.snapshot().state, this.#name);
  }

  #isCancelling(): boolean {
    return this.#executor().agent?.prompt?.cancelledAt !== undefined;
  }
}
