import type { Effect, Input, UrgentEffect } from "../core/io.ts";
import { messageOf } from "../protocol/errors.ts";
import type { LiveEvent } from "../protocol/events.ts";
import type { ExecutorName, StepId } from "../protocol/ids.ts";
import type { ToolCall } from "../protocol/model.ts";
import type { Tool, ToolResult } from "../protocol/tool.ts";
import type { Snapshot } from "../state/room.ts";
import { AgentLink } from "./agent-link.ts";
import { diff, switchModel, undo } from "./chores.ts";
import type { Ports } from "./ports.ts";
import { ReceptionWork } from "./reception-work.ts";

/** The runtime, as those who perform effects see it. */
export interface Host {
  submit(input: Input): void;
  show(event: LiveEvent): void;
  snapshot(): Snapshot;
}

interface RunningStep {
  controller: AbortController;
  freezeListeners: ((frozen: boolean) => void)[];
}

/** Carries effects out on the ports, and reports each outcome as an input. It decides nothing. */
export class Performer {
  readonly #ports: Ports;
  readonly #host: Host;
  readonly #reception: ReceptionWork;
  readonly #steps = new Map<StepId, RunningStep>();
  readonly #links = new Map<ExecutorName, AgentLink>();
  /** What is asked after a switch of model waits for it. */
  #switching: Promise<void> | undefined;

  constructor(ports: Ports, host: Host) {
    this.#ports = ports;
    this.#host = host;
    this.#reception = new ReceptionWork(ports, host);
  }

  performAtOnce(effect: UrgentEffect): void {
    if (effect.type === "abort") this.#steps.get(effect.step)?.controller.abort();
    else if (effect.type === "freeze") this.#tellFrozen(effect.step);
    else if (effect.type === "hush") this.#reception.hush(effect.remark);
    else if (effect.type === "refuse") this.#host.show({ type: "error", message: effect.message, id: effect.id });
    else this.#links.get(effect.executor)?.perform(effect);
  }

  perform(effect: Effect): void {
    const { worktrees, triage } = this.#ports;
    const { submit } = this.#host;
    switch (effect.type) {
      case "request":
        this.#afterSwitch(() => this.#request(effect));
        break;
      case "inspect":
        void this.#inspect(effect);
        break;
      case "run":
        void this.#run(effect);
        break;
      case "thaw":
        this.#tellFrozen(effect.step);
        break;
      case "consult":
        void this.#reception.consult(effect);
        break;
      case "answer":
        this.#afterSwitch(() => this.#reception.answer(effect.question));
        break;
      case "fork":
        worktrees.fork(effect.executor).then(
          (worktree) => submit({ type: "forked", executor: effect.executor, worktree }),
          (error) => submit({ type: "forked", executor: effect.executor, error: messageOf(error) }),
        );
        break;
      case "collect":
        worktrees.collect(effect.worktree).then(
          (result) => submit({ type: "collected", executor: effect.executor, result }),
          (error) => submit({ type: "collected", executor: effect.executor, error: messageOf(error) }),
        );
        break;
      case "diff":
        void diff(this.#ports, effect).then(submit);
        break;
      case "undo":
        void undo(this.#ports, effect).then(submit);
        break;
      case "switch-model": {
        const switching = Promise.resolve(this.#switching).then(async () => {
          const outcome = await switchModel(this.#ports, effect);
          if (this.#switching === switching) this.#switching = undefined;
          submit(outcome);
        });
        this.#switching = switching;
        break;
      }
      case "agent-start":
        this.#links.get(effect.executor)?.perform({ type: "agent-dismiss", executor: effect.executor });
        // The room may have closed while this waited for the journal.
        if (this.#host.snapshot().state.executors.get(effect.executor)?.agent?.link === "starting")
          this.#links.set(effect.executor, new AgentLink(this.#ports.agents, this.#host, effect));
        break;
      case "agent-hand":
      case "agent-allow":
      case "agent-clear":
        this.#links.get(effect.executor)?.perform(effect);
        break;
      case "learn":
        triage.learn(effect.correction);
        break;
    }
  }

  #afterSwitch(ask: () => Promise<void>): void {
    void (this.#switching?.then(ask) ?? ask());
  }

  async #request({ step, request }: Extract<Effect, { type: "request" }>): Promise<void> {
    // An effect can be overtaken by a stop while it waits for the journal.
    const executor = [...this.#host.snapshot().state.executors.values()].find((other) => other.request?.id === step);
    if (!executor) return;
    const { signal } = this.#begin(step).controller;
    const onText = (text: string): void => {
      if (!signal.aborted) this.#host.show({ type: "delta", step, text });
    };
    const outcome = await this.#ports.models.executor.complete(request, {
      signal,
      onText: executor.request?.compacts ? undefined : onText,
    });
    this.#steps.delete(step);
    this.#host.submit({ type: "model-done", step, outcome });
  }

  async #inspect({ step, call, workspace }: Extract<Effect, { type: "inspect" }>): Promise<void> {
    let input: Input;
    try {
      input = { type: "inspected", step, traits: await this.#toolFor(call).inspect(call.args, workspace) };
    } catch (error) {
      input = { type: "tool-done", step, result: { text: messageOf(error), failed: true } };
    }
    this.#host.submit(input);
  }

  async #run({ step, call, workspace }: Extract<Effect, { type: "run" }>): Promise<void> {
    const { controller, freezeListeners } = this.#begin(step);
    const show = (event: LiveEvent): void => {
      if (this.#steps.has(step)) this.#host.show(event);
    };
    let result: ToolResult | undefined = { text: "It had not begun.", interrupted: true };
    try {
      if (!this.#host.snapshot().state.calls.get(step)?.cancelled) {
        result = await this.#toolFor(call).run?.(call.args, {
          step,
          workspace,
          signal: controller.signal,
          onFreeze: (listener) => {
            freezeListeners.push(listener);
            if (this.#isFrozen(step)) listener(true);
          },
          output: (tail) => show({ type: "output", step, tail }),
          progress: (fraction) => show({ type: "progress", step, fraction }),
        });
      }
    } catch (error) {
      result = controller.signal.aborted ? { text: "", interrupted: true } : { text: messageOf(error), failed: true };
    }
    this.#steps.delete(step);
    this.#host.submit({
      type: "tool-done",
      step,
      result: result ?? { text: `${call.tool} gave no result.`, failed: true },
    });
  }

  #begin(step: StepId): RunningStep {
    const running: RunningStep = { controller: new AbortController(), freezeListeners: [] };
    this.#steps.set(step, running);
    return running;
  }

  #isFrozen(step: StepId): boolean {
    return this.#host.snapshot().state.calls.get(step)?.frozenAt !== undefined;
  }

  /** Tells the tool how things stand now, since a freeze can overtake a thaw. */
  #tellFrozen(step: StepId): void {
    for (const listener of this.#steps.get(step)?.freezeListeners ?? []) listener(this.#isFrozen(step));
  }

  #toolFor(call: ToolCall): Tool {
    const { tools } = this.#ports;
    const tool = tools.find(({ spec }) => spec.name === call.tool);
    if (!tool)
      throw new Error(`There is no tool "${call.tool}". There is: ${tools.map(({ spec }) => spec.name).join(", ")}.`);
    return tool;
  }
}
