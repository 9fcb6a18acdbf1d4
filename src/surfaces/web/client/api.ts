import { messageOf, UserError } from "../../../protocol/errors.ts";
import type { JournalEvent } from "../../../protocol/events.ts";
import type { SavedFold } from "../../../views/timeline/saved.ts";
import type { Arrival, Link, RoomList } from "../wire.ts";

const PATIENCE_MS = 60_000;
export const UNAUTHORISED = 401;
export const GONE = 410;

/** The server said no, or with no `status`, could not be reached. */
export class ServerError extends UserError {
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

export interface Notice {
  room?: string;
  source: string;
  text: string;
  wake?: boolean;
}

/** A server's HTTP side, for the page and the command line alike. */
export class Api {
  readonly link: Link;

  constructor(link: Link) {
    this.link = link;
  }

  rooms(): Promise<RoomList> {
    return this.#ask("rooms");
  }

  /** Returns the room's name. One that is taken gives that room. */
  async create(name?: string): Promise<string> {
    return (await this.#ask<{ name: string }>("rooms", { name })).name;
  }

  arrive(room: string): Promise<Arrival> {
    return this.#ask(`rooms/${encodeURIComponent(room)}`);
  }

  /** A page of the journal's events that ends just before this index. */
  before(room: string, index: number): Promise<JournalEvent[]> {
    return this.#ask(`rooms/${encodeURIComponent(room)}/before/${index}`);
  }

  /** Its spans come without their outputs. */
  timeline(room: string): Promise<SavedFold> {
    return this.#ask(`rooms/${encodeURIComponent(room)}/timeline`);
  }

  async output(room: string, span: number): Promise<string | undefined> {
    return (await this.#ask<{ text?: string }>(`rooms/${encodeURIComponent(room)}/timeline/${span}`)).text;
  }

  async notify(notice: Notice): Promise<void> {
    await this.#ask("notices", notice);
  }

  async #ask<Answer>(path: string, body?: object): Promise<Answer> {
    const { origin, token } = this.link;
    const response = await fetch(`${origin}/api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).catch((error) => {
      throw new ServerError(
        `Cannot reach Posy at ${origin} (${messageOf(error.cause ?? error)}). Is it still running?`,
      );
    });
    const answer = await response.json().catch(() => undefined);
    if (response.ok && answer) return answer;
    if (typeof answer?.error === "string") throw new ServerError(answer.error, response.status);
    throw new ServerError(`What answered at ${origin} (HTTP ${response.status}) was not Posy.`);
  }
}
