import * as z from "zod/mini";
import { type Command, commandSchema } from "../protocol/commands.ts";
import { messageOf, UserError } from "../protocol/errors.ts";
import type { EventOf, RoomEvent } from "../protocol/events.ts";
import type { StepId } from "../protocol/ids.ts";
import { DECISIONS, type Decision } from "../protocol/tool.ts";
import type { Room } from "../state/room.ts";
import type { RoomState } from "../state/room-state.ts";
import { check } from "./check.ts";
import type { RoomOptions } from "./options.ts";

type Listener = (event: RoomEvent) => void;

/** Stands between a room and a program: commands become promises, and the program's faults never reach the room. */
export class Line {
  readonly #room: Room;
  readonly #warn: (warning: Error) => void;
  readonly #waiters = new Set<() => void>();
  readonly #approvals = new Map<StepId, AbortController>();
  #closed = false;

  constructor(room: Room, warn: (warning: Error) => void, onApproval: RoomOptions["onApproval"]) {
    this.#room = room;
    this.#warn = warn;
    room.subscribe((event) => {
      if (event.type === "approval-asked") void this.#answer(event, onApproval);
      if (event.type === "approval-given" || event.type === "call-ended") this.#approvals.get(event.step)?.abort();
      if ("at" in event) for (const wake of this.#waiters) wake();
    });
  }

  get state(): RoomState {
    return this.#room.snapshot().state;
  }

  /** The listener gets a copy, since an event's parts live on in the room's state. */
  listen(listener: (event: RoomEvent) => unknown, wanted: (event: RoomEvent) => boolean = () => true): () => void {
    const tell = async (event: RoomEvent): Promise<unknown> => listener(structuredClone(event));
    return this.#room.subscribe((event) => {
      if (wanted(event)) tell(event).catch((error) => this.#blame(`A listener of "${event.type}"`, error));
    });
  }

  /** Shows `watcher` every event for as long as `work` takes. */
  async watching<Value>(watcher: Listener, work: () => Promise<Value>): Promise<Value> {
    return work().finally(this.#room.subscribe(watcher));
  }

  async send(method: string, command: Command): Promise<void> {
    check(`${method}: arguments`, commandSchema, command);
    // Out of the listener that may have called, where the room would only queue the command and refuse it later.
    await Promise.resolve();
    const id = "id" in command ? command.id : undefined;
    let refusal: string | undefined;
    const unsubscribe = this.#room.subscribe((event) => {
      if (event.type === "error" && event.id === id) refusal ??= event.message;
    });
    this.#room.send(command);
    unsubscribe();
    if (refusal !== undefined) throw new UserError(refusal);
  }

  /** Closing the room ends every wait. */
  until(isOver: (state: RoomState) => boolean): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        if (!this.#closed && !isOver(this.state)) return;
        this.#waiters.delete(wake);
        resolve();
      };
      this.#waiters.add(wake);
      // After any command that was sent just before.
      queueMicrotask(wake);
    });
  }

  async close(): Promise<void> {
    await Promise.resolve();
    await this.#room.close();
    this.#closed = true;
    for (const wake of this.#waiters) wake();
  }

  async #answer(
    { step, executor, title, consent }: EventOf<"approval-asked">,
    ask: RoomOptions["onApproval"],
  ): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.#approvals.set(step, controller);
    let decision: Decision = "deny";
    try {
      const answer = ask ? await ask({ ...structuredClone(consent), executor, title, signal }) : "deny";
      check("its answer", z.enum(DECISIONS), answer);
      decision = answer;
    } catch (error) {
      if (!signal.aborted) this.#blame("onApproval", error);
    }
    this.#approvals.delete(step);
    if (this.state.calls.get(step)?.approval === "asked") this.#room.send({ type: "approve", id: step, decision });
  }

  #blame(culprit: string, cause: unknown): void {
    this.#warn(new Error(`${culprit} failed: ${messageOf(cause)}`, { cause }));
  }
}
