import type { Effect, Input, UrgentEffect } from "../core/io.ts";
import { messageOf } from "../protocol/errors.ts";
import type { LiveEvent } from "../protocol/events.ts";
import type { ExecutorName } from "../protocol/ids.ts";
import type { Snapshot } from "../state/room.ts";
import { AgentLink } from "./agent-link.ts";
import { diff, switchModel, undo } from "./chores.ts";
import type { Ports } from "./ports.ts";
import { ReceptionWork } from "./reception-work.ts";
import { StepWork } from "./step-work.ts";

/** The runtime, as those who perform effects see it. */
export interface Host {
  submit(input: Input): void;
  show(event: LiveEvent): void;
  snapshot(): Snapshot;
}

/** Carries effects out on the ports, and reports each outcome as an input. It decides nothing. */
export class Performer {
  readonly #ports: Ports;
  readonly #host: Host;
  readonly #reception: ReceptionWork;
  readonly #steps: StepWork;
  readonly #links = new Map<ExecutorName, AgentLink>();
  /** What is asked after a switch of model waits for it. */
  #switching: Promise<void> | undefined;

  constructor(ports: Ports, host: Host) {
    this.#ports = ports;
    this.#host = host;
    this.#steps = new StepWork(ports, host);
    this.#reception = new ReceptionWork(ports, host);
  }

  performAtOnce(effect: UrgentEffect): void {
    this.#attempt(() => this.#performAtOnce(effect));
  }

  perform(effect: Effect): void {
    this.#attempt(() => this.#perform(effect));
  }

  /** A port that throws must not cost the effects that follow. */
  #attempt(work: () => void): void {
    try {
      work();
    } catch (fault) {
      this.#host.show(faultEvent(fault));
    }
  }

  #performAtOnce(effect: UrgentEffect): void {
    if (effect.type === "abort") this.#steps.abort(effect.step);
    else if (effect.type === "freeze") this.#steps.tellFrozen(effect.step);
    else if (effect.type === "hush") this.#reception.hush(effect.remark);
    else if (effect.type === "refuse") this.#host.show({ type: "error", message: effect.message, id: effect.id });
    else this.#links.get(effect.executor)?.perform(effect);
  }

  #perform(effect: Effect): void {
    const { worktrees, triage } = this.#ports;
    const { submit } = this.#host;
    switch (effect.type) {
      case "request":
        this.#afterSwitch(() => this.#steps.request(effect));
        break;
      case "inspect":
        void this.#steps.inspect(effect);
        break;
      case "run":
        void this.#steps.run(effect);
        break;
      case "thaw":
        this.#steps.tellFrozen(effect.step);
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
}

export function faultEvent(fault: unknown, id?: string): LiveEvent {
  return { type: "error", message: `Posy met a fault of its own, and goes on: ${messageOf(fault)}`, id };
}
