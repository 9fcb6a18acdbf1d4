import type { Draft } from "../../protocol/commands.ts";
import type { JournalEvent, LiveEvent, RoomEvent } from "../../protocol/events.ts";
import type { Preview } from "../../state/room.ts";
import type { PackedState } from "./packed-state.ts";
import type { PackedStreams } from "./streams.ts";

/** A browser cannot set a socket's headers, so the token is offered as a second subprotocol after this one. */
export const SUBPROTOCOL = "posy";
/** The server is never silent for longer, so that a client can tell a quiet room from a dead connection. */
export const BEAT_MS = 5000;
/** The close code of a server that is stopping. Its token ends with it, so there is nothing to redial. */
export const STOPPING = 4000;
/** A client has no more than this many on their way, so the server need remember no more refusals. */
export const COMMANDS_IN_FLIGHT = 500;
/** Triage reads less than this of a draft. */
export const PREVIEW_CHARACTERS = 20_000;

export type Refusal = Extract<LiveEvent, { type: "error" }>;

/** A room as a client finds it. Its size hardly depends on how long the room has run. */
export interface Arrival {
  name: string;
  /** The state after the last of `recent`. */
  state: PackedState;
  recent: JournalEvent[];
  /** How many of the journal's events come before `recent`. */
  earlier: number;
  streams: PackedStreams;
  now: number;
}

export interface RoomEntry {
  name: string;
  workspace?: string;
  /** Its task, or the first thing said in it. */
  title?: string;
  lastAt?: number;
  activity: "working" | "needs-you" | "resting";
}

export interface RoomList {
  rooms: RoomEntry[];
  /** False for the one room that `/web` shares. */
  canCreate: boolean;
}

/**
 * A client numbers its commands from 1, and sends each again until it is told that the room has taken it. A command may
 * be packed, as `packed-command.ts` says.
 */
export type ClientMessage =
  { type: "command"; number: number; command: unknown } | { type: "preview"; number: number; draft: Draft };

export type ServerMessage =
  /** Journal events in order and without a gap, and live events among them unless the client is behind. */
  | { type: "events"; events: RoomEvent[] }
  /** The client has every journal event. This makes up for the live events that it missed. */
  | { type: "current"; streams: PackedStreams }
  | { type: "taken"; number: number; refusals: Refusal[] }
  | { type: "previewed"; number: number; preview?: Preview }
  | { type: "beat"; now: number };

export interface Link {
  origin: string;
  token: string;
  room?: string;
}

/** The token is in the fragment, which no browser sends to a server, a proxy or a linked page. */
export function formatLink({ origin, token, room }: Link): string {
  return `${origin}/#${new URLSearchParams({ ...(room && { room }), token })}`;
}

export function parseLink(text: string): Partial<Link> {
  const address = text.match(/https?:\/\/[^\s"'<>]+/i)?.[0] ?? "";
  if (!URL.canParse(address)) return {};
  const { origin, hash } = new URL(address);
  const fields = new URLSearchParams(hash.slice(1));
  return { origin, token: fields.get("token")?.match(/[\w-]+/)?.[0], room: fields.get("room") ?? undefined };
}
