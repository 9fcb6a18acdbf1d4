import type { Effect, Input } from "../core/io.ts";
import { messageOf } from "../protocol/errors.ts";
import type { LiveEvent } from "../protocol/events.ts";
import type { StepId } from "../protocol/ids.ts";
import type { ModelOutcome, ToolCall } from "../protocol/model.ts";
import type { Tool, ToolResult } from "../protocol/tool.ts";
import type { Host } from "./performer.ts";
import type { Ports } from "./ports.ts";

interface RunningStep {
  controller: AbortController;
  freezeListeners: ((frozen: boolean) => void)[];
}

/** Made beforehand: an abort with no reason makes one, stack trace and all, before it tells any listener. */
const CANCELLED = new DOMException("The step was cancelled.", "AbortError");

/** Runs the built-in executors' steps: model requests and tool calls. */
export class StepWork {
  readonly #ports: Ports;
  readonly #host: Host;
  readonly #steps = new Map<StepId, RunningStep>();

  constructor(ports: Ports, host: Host) {
    this.#ports = ports;
    this.#host = host;
  }

  abort(step: StepId): void {
    this.#steps.get(step)?.controller.abort(CANCELLED);
  }

  async request({ step, request }: Extract<Effect, { type: "request" }>): Promise<void> {
    // An effect can be overtaken by a stop while it waits for the journal.
    const executor = [...this.#host.snapshot().state.executors.values()].find((other) => other.request?.id === step);
    if (!executor) return;
    const { signal } = this.#begin(step).controller;
    const onText = (text: string): void => {
      if (!signal.aborted) this.#host.show({ type: "delta", step, text });
    };
    const outcome = await this.#ports.models.executor
      .complete(request, { signal, onText: executor.request?.compacts ? undefined : onText })
      .catch((error): ModelOutcome => ({ ok: false, failure: { kind: "fatal", message: messageOf(error) } }));
    this.#steps.delete(step);
    this.#host.submit({ type: "model-done", step, outcome });
  }

  async inspect({ step, call, workspace }: Extract<Effect, { type: "inspect" }>): Promise<void> {
    let input: Input;
    try {
      input = { type: "inspected", step, traits: await this.#toolFor(call).inspect(call.args, workspace) };
    } catch (error) {
      input = { type: "tool-done", step, result: { text: messageOf(error), failed: true } };
    }
    this.#host.submit(input);
  }

  async run({ step, call, workspace }: Extract<Effect, { type: "run" }>): Promise<void> {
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
  tellFrozen(step: StepId): void {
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
