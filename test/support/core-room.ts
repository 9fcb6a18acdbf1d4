import { nextDeadline, reduce } from "../../src/core/index.ts";
import type { Input } from "../../src/core/io.ts";
import type { Output } from "../../src/core/transition.ts";
import type { Command, CommandOf } from "../../src/protocol/commands.ts";
import type { JournalEvent } from "../../src/protocol/events.ts";
import type { ModelFailure, ModelRequest } from "../../src/protocol/model.ts";
import type { Settings } from "../../src/protocol/settings.ts";
import type { CallTraits } from "../../src/protocol/tool.ts";
import type { Verdict } from "../../src/protocol/verdict.ts";
import { replay } from "../../src/state/evolve.ts";
import { evolveLive, type LiveSteps } from "../../src/state/live.ts";
import { newRoomState } from "../../src/state/room-state.ts";
import { NO_USAGE } from "../../src/state/usage.ts";
import { PlayedAgent } from "./played-agent.ts";

/** A shell command that changes things, unless the traits say otherwise. */
export const command = (title: string, traits: Partial<CallTraits> = {}): CallTraits => ({
  title,
  changes: true,
  interrupt: "cancel",
  detachable: true,
  ...traits,
});

/** The real core, with the world around it played by hand: every effect waits until the caller answers it. */
export class CoreRoom {
  state = newRoomState();
  now = 1_000_000;
  live: LiveSteps = new Map();
  journal: JournalEvent[] = [];
  refusals: string[] = [];
  /** Every request made, and those still unanswered. */
  sent: { executor: string; request: ModelRequest; compacts: boolean }[] = [];
  requests = new Map<string, string>();
  inspections = new Map<string, CallTraits>();
  running = new Map<string, { title: string; aborted: boolean; frozen: boolean }>();
  agents = new Map<string, PlayedAgent>();
  /** The title of every call that a tool was asked to run. */
  ran: string[] = [];
  /** What the world owes the core besides: answers, forks and collections. */
  owed: Input[] = [];
  /** With this off, inspections and errands wait too. */
  prompt = true;
  watch?: (input: Input, output: Output) => void;
  /** Offline triage. */
  read: (words: string) => Verdict = () => {
    throw new Error("no reading was given");
  };
  #calls = 0;
  #settings: Partial<Settings>;

  constructor(settings: Partial<Settings> = {}) {
    this.#settings = { approve: "all", ...settings };
    this.#open();
  }

  #open() {
    const opening = { workspace: "/work", models: { executor: "scripted" }, tools: [], instructions: "" };
    this.feed({ type: "open", opening: { ...opening, settings: this.#settings } });
  }

  /** As after kill -9: only the journal is left. */
  crash() {
    this.state = replay(JSON.parse(JSON.stringify(this.journal)));
    for (const gone of [this.live, this.requests, this.inspections, this.running, this.agents]) gone.clear();
    this.owed = [];
    this.#open();
  }

  feed(input: Input) {
    const output = reduce(this.state, input, { at: this.now, live: this.live, read: this.read });
    if (output.faults.length > 0) throw output.faults[0];
    this.journal.push(...output.events);
    for (const event of output.events) evolveLive(this.live, event);
    this.watch?.(input, output);
    this.#perform(output);
    if (!this.prompt) return;
    for (const [step] of this.inspections) this.inspect(step);
    for (let next = this.owed.shift(); next; next = this.owed.shift()) this.feed(next);
  }

  #perform({ events, urgent, effects }: Output) {
    for (const effect of [...urgent, ...effects]) {
      if (effect.type === "agent-dismiss") this.agents.delete(effect.executor);
      else if (effect.type === "agent-start") this.agents.set(effect.executor, new PlayedAgent(this, effect.executor));
      else if ("executor" in effect) this.agents.get(effect.executor)?.take(effect);
    }
    for (const effect of urgent) {
      const tool = "step" in effect ? this.running.get(effect.step) : undefined;
      if (effect.type === "refuse") this.refusals.push(effect.message);
      if (effect.type === "freeze" && tool) tool.frozen = true;
      if (effect.type === "abort" && tool) tool.aborted = true;
    }
    for (const effect of effects) {
      if (effect.type === "request") {
        const started = events.find((event) => event.type === "request-started" && event.step === effect.step);
        if (started?.type !== "request-started") throw new Error("a request was made that the journal does not hold");
        this.requests.set(effect.step, started.executor);
        this.sent.push({ executor: started.executor, request: effect.request, compacts: !!started.compaction });
      } else if (effect.type === "inspect") this.inspections.set(effect.step, effect.call.args as never);
      else if (effect.type === "run") {
        const title = effect.call.args.title as string;
        this.running.set(effect.step, { title, aborted: false, frozen: false });
        this.ran.push(title);
      } else if (effect.type === "thaw") Object.assign(this.running.get(effect.step) ?? {}, { frozen: false });
      else if (effect.type === "answer") this.owed.push({ type: "answered", remark: effect.question.remark });
      else if (effect.type === "fork") this.owed.push({ type: "forked", executor: effect.executor });
      else if (effect.type === "collect") this.owed.push({ type: "collected", executor: effect.executor });
    }
  }

  send(command: Command) {
    this.feed({ type: "command", command });
  }

  /** Says a remark that offline triage reads as `reading`. Returns its id. */
  say(text: string, reading: Verdict, extra: Partial<CommandOf<"say">> = {}) {
    const id = `r${this.state.remarks.size + 1}`;
    this.read = () => reading;
    this.send({ type: "say", id, text, ...extra });
    return id;
  }

  inspect(step: string) {
    const traits = this.inspections.get(step);
    if (traits && this.inspections.delete(step)) this.feed({ type: "inspected", step, traits });
  }

  /** Answers a request with prose, or with calls. */
  respond(step: string, answer: string | CallTraits[], tokens = 0) {
    const parts =
      typeof answer === "string"
        ? [{ type: "text" as const, text: answer }]
        : answer.map((traits) => ({
            type: "call" as const,
            id: `c${++this.#calls}`,
            tool: "bash",
            args: { ...traits },
          }));
    this.requests.delete(step);
    this.feed({
      type: "model-done",
      step,
      outcome: { ok: true, message: { role: "assistant", parts }, usage: { ...NO_USAGE, input: tokens } },
    });
  }

  refuse(step: string, failure: ModelFailure) {
    this.requests.delete(step);
    this.feed({ type: "model-done", step, outcome: { ok: false, failure } });
  }

  /** The tool reports back: interrupted if it was told to stop. */
  end(step: string, text = "output") {
    const interrupted = this.running.get(step)?.aborted;
    this.running.delete(step);
    this.feed({ type: "tool-done", step, result: { text, interrupted } });
  }

  /** Lets time pass, ticking whenever the core has asked to be. */
  wait(ms: number) {
    const end = this.now + ms;
    for (let due = nextDeadline(this.state); due !== undefined && due <= end; due = nextDeadline(this.state)) {
      if (due <= this.now) throw new Error("the core asks for a tick that it does nothing with");
      this.now = due;
      this.feed({ type: "tick" });
    }
    this.now = end;
  }
}
