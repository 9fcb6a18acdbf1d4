import type { Command, Draft } from "../protocol/commands.ts";
import type { Consultation, RoomEvent, Taking } from "../protocol/events.ts";
import type { ExecutorName, RemarkId } from "../protocol/ids.ts";
import type { ModelOutcome, ModelRequest } from "../protocol/model.ts";
import type { LiveSteps } from "./live.ts";
import type { RoomState } from "./room-state.ts";

/** A room at one moment, for reading only. */
export interface Snapshot {
  state: RoomState;
  live: LiveSteps;
  now: number;
}

/** What a remark would be taken for if it were said now. */
export interface Preview {
  takenFor: Taking[];
  sure: boolean;
  /** Who would get an order in it. */
  executor: ExecutorName;
  /** It asks for work beside the present work. */
  parallel: boolean;
}

/** An open room, as every surface sees it: commands in, events out. */
export interface Room {
  readonly name: string;
  /** What happened before anyone had subscribed: recovery, and news of unfinished work. */
  readonly greeting: readonly RoomEvent[];
  send(command: Command): void;
  /** Returns the function that ends the subscription. A journal event arrives only once it is on disk. */
  subscribe(listener: (event: RoomEvent) => void): () => void;
  snapshot(): Snapshot;
  /** Changes nothing. Undefined for a command, or when there is nothing to say. */
  preview?(draft: Draft): Promise<Preview | undefined>;
  /** Says that the user has gone, and resolves when nothing more will happen without them. */
  leave(): Promise<void>;
  /** Ends all work, keeps what is unread for the next opening, and releases the journal. */
  close(): Promise<void>;
}

/** A remark that reception is to answer. */
export interface Question {
  remark: RemarkId;
  text: string;
  /** Answer from live state first. */
  status: boolean;
  /** Live state alone will not do. */
  needsModel: boolean;
  target?: ExecutorName;
}

/** All that reception can do while it answers. It has no way to reach an executor. */
export interface Desk {
  snapshot(): Snapshot;
  signal: AbortSignal;
  ask(request: ModelRequest, transcript?: Consultation["transcript"]): Promise<ModelOutcome>;
  reply(text: string, by: "room" | "model"): void;
}

export interface Reception {
  answer(question: Question, desk: Desk): Promise<void>;
  /** One line on the work that is running, if any is. */
  pulse(snapshot: Snapshot): string | undefined;
}
