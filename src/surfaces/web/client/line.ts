import type { Command } from "../../../protocol/commands.ts";
import { packCommand } from "../packed-command.ts";
import { BEAT_MS, type ClientMessage, COMMANDS_IN_FLIGHT, type ServerMessage, STOPPING, SUBPROTOCOL } from "../wire.ts";
import { type Api, GONE, ServerError } from "./api.ts";

const RETRY_MS = { first: 50, last: 2000 };
const SILENCE_MS = 2.5 * BEAT_MS;

/** `lost` is mended without anyone's help. `ended` is for good. */
export type Connection = { state: "joining" | "joined" | "lost" } | { state: "ended"; error?: ServerError };

/** The part of a WebSocket that browsers and Node's libraries agree on. */
export interface Socket {
  onmessage: ((event: { data: unknown }) => void) | null;
  onclose: ((event: { code: number }) => void) | null;
  onerror: (() => void) | null;
  send(text: string): void;
  close(): void;
}
export type Dial = (url: string, protocols: string[]) => object;

export interface LineOwner {
  /** How many of the journal's events it has been told. */
  heard(): number;
  hear(message: ServerMessage): void;
  changed(): void;
}

/** A socket to one room that redials by itself. Each command reaches the room once, and in order. */
export class Line {
  connection: Connection = { state: "joining" };
  /** Sent or waiting to be, and not known to have been taken. The first has the number `#taken + 1`. */
  readonly unconfirmed: Command[] = [];
  readonly #api: Api;
  readonly #room: string;
  readonly #dial: Dial;
  readonly #owner: LineOwner;
  readonly #client = Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("_");
  #taken = 0;
  /** The number of the last command sent on this socket. */
  #sent = 0;
  #socket: Socket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  /** It grows, since one large message on a slow network looks like silence. */
  #patience = SILENCE_MS;

  constructor(api: Api, room: string, dial: Dial, owner: LineOwner) {
    this.#api = api;
    this.#room = room;
    this.#dial = dial;
    this.#owner = owner;
    this.redial();
  }

  command(command: Command): void {
    this.unconfirmed.push(command);
    this.#sendCommands();
    this.#owner.changed();
  }

  /** False if there is no connection to send it on. */
  send(message: ClientMessage): boolean {
    if (this.connection.state === "joined") this.#socket?.send(JSON.stringify(message));
    return this.connection.state === "joined";
  }

  /** Always safe, since nothing is lost or doubled: for when there is reason to doubt the connection. */
  redial(): void {
    if (this.connection.state === "ended") return;
    this.#hangUp();
    if (this.connection.state === "joined") this.connection = { state: "joining" };
    const { origin, token } = this.#api.link;
    const query = `client=${this.#client}&from=${this.#owner.heard()}&taken=${this.#taken}`;
    const url = `${origin.replace(/^http/, "ws")}/api/rooms/${encodeURIComponent(this.#room)}/socket?${query}`;
    const socket = this.#dial(url, [SUBPROTOCOL, token]) as Socket;
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(String(data)));
    socket.onclose = ({ code }) =>
      code === STOPPING ? this.end(new ServerError("The server has stopped.", GONE)) : this.#lose();
    socket.onerror = () => {};
    this.#socket = socket;
    this.#watch();
  }

  end(error?: ServerError): void {
    this.#hangUp();
    this.connection = { state: "ended", error };
    this.#owner.changed();
  }

  #receive(messages: ServerMessage[]): void {
    this.#watch();
    if (this.connection.state !== "joined") {
      this.#failures = 0;
      this.#sent = 0;
      this.connection = { state: "joined" };
    }
    for (const message of messages) {
      if (message.type === "taken") this.#taken += this.unconfirmed.splice(0, message.number - this.#taken).length;
      this.#owner.hear(message);
    }
    this.#sendCommands();
    this.#owner.changed();
  }

  /** The room ignores any that it has taken already. */
  #sendCommands(): void {
    const from = Math.max(this.#sent, this.#taken);
    for (const [index, command] of this.unconfirmed.slice(from - this.#taken, COMMANDS_IN_FLIGHT).entries()) {
      const number = from + index + 1;
      if (this.send({ type: "command", number, command: packCommand(command) })) this.#sent = number;
    }
  }

  #watch(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#patience = Math.min(2 * this.#patience, 8 * SILENCE_MS);
      this.#lose();
    }, this.#patience);
  }

  #lose(): void {
    const neverJoined = this.connection.state !== "joined";
    this.#hangUp();
    this.connection = { state: "lost" };
    this.#timer = setTimeout(() => this.redial(), Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.last));
    this.#owner.changed();
    // A browser does not say why a socket was refused, so the same is asked over HTTP.
    if (neverJoined)
      this.#api.before(this.#room, 0).catch((error) => {
        const isFinal = error instanceof ServerError && error.status !== undefined && error.status < 429;
        if (isFinal && this.connection.state !== "ended") this.end(error);
      });
  }

  #hangUp(): void {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = undefined;
  }
}
