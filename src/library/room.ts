import type { RoomEvent, Taking, TurnOutcome } from "../protocol/events.ts";
import type { Act, StopScope } from "../protocol/verdict.ts";

export interface SayOptions {
  /** Bypasses triage. */
  as?: Act;
  /** Have it read without waiting for the running step. */
  now?: boolean;
  /** The parts of the text that were pasted. Triage does not take them for the user's own words. */
  pasted?: string[];
  /** PNG, JPEG, GIF or WebP, as bytes or in base64. */
  images?: { data: Uint8Array | string; name?: string }[];
}

/** What became of a remark. */
export interface Receipt {
  /** The `remark` of its events. */
  id: string;
  takenFor: Taking[];
  /** The executors that were given it. */
  holders: string[];
  /** Triage was unsure, so the room took the reversible path. */
  doubtful: boolean;
  /** Reception's answer, if there was one. */
  reply?: string;
}

/** How a task ended. */
export interface Result {
  /** After `question`, whatever is said next answers it. */
  outcome: Exclude<TurnOutcome, "failed"> | "paused" | "question";
  /** The executor's last words, or its question. */
  text: string;
  /** The calls that needed approval and did not get it. */
  denied: string[];
}

export type EventType = RoomEvent["type"];

/** An open room. A method rejects with a `PosyError` when the room refuses it, and then nothing has changed. */
export interface Room {
  readonly name: string;
  readonly workspace: string;
  /** All that happened before `openRoom` resolved: earlier openings, recovery, and news of unfinished work. */
  readonly history: readonly RoomEvent[];

  /**
   * Says something at any time, a slash command too. Resolves once triage has routed it and reception has answered:
   * it does not wait for the work that it starts.
   */
  say(text: string, options?: SayOptions): Promise<Receipt>;
  /** Gives a task with no triage, and waits until it is the user's turn again. Rejects if the task fails. */
  run(task: string, options?: Pick<SayOptions, "images"> & { executor?: string }): Promise<Result>;
  /** Resolves when it is the user's turn: all work is over or paused, or an executor has asked a question. */
  idle(): Promise<void>;
  /** What is running, for how long, and its latest output. */
  status(): string;

  /** Resolves once the work has really ended. By default it reaches everything, background jobs included. */
  stop(options?: { scope?: StopScope; target?: string }): Promise<void>;
  /** Goes on after a stop or a pause. */
  continue(target?: string): Promise<void>;
  /** Takes back a remark that has not been read. */
  withdraw(id: string): Promise<void>;
  /** Hands `main` a message that is not from the user. It is never triaged, and starts a turn only with `wake`. */
  notify(source: string, text: string, options?: { wake?: boolean }): Promise<void>;
  /** Adds an executor, or changes its agent: one of `agents`, a known agent's name, or a command that speaks ACP. */
  hire(name: string, agent?: string): Promise<void>;

  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: RoomEvent) => void): () => void;
  /** Subscribes to one type of event. */
  on<Type extends EventType>(type: Type, listener: (event: Extract<RoomEvent, { type: Type }>) => void): () => void;

  /** Ends all work, keeps what is unread for the next opening, and releases the room. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}
