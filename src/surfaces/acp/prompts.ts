import { RequestError, type StopReason } from "@agentclientprotocol/sdk";
import type { RoomEvent } from "../../protocol/events.ts";
import { MAIN, type RemarkId } from "../../protocol/ids.ts";
import type { RoomState } from "../../state/room-state.ts";
import { isDealtWith, isUsersTurn } from "../../views/rest.ts";

const FAILED = -32603;
const REFUSED = -32602;

interface Open {
  /** `turn` stands for the work; `aside` came during one; `brief` never waits for work; `steer` only for the disk. */
  kind: "turn" | "aside" | "brief" | "steer";
  accepted?: boolean;
  cancelled?: boolean;
  failure?: string;
  resolve(reason: StopReason): void;
  reject(error: RequestError): void;
}

/** The editor's requests that await an answer. Their words are in the room already: this only knows when to reply. */
export class Prompts {
  readonly #open = new Map<RemarkId, Open>();
  readonly #detached: boolean;

  constructor(detached: boolean) {
    this.#detached = detached;
  }

  get inTurn(): boolean {
    return [...this.#open.values()].some(({ kind, cancelled }) => kind !== "steer" && !cancelled);
  }

  add(id: RemarkId, steers: boolean): Promise<StopReason> {
    const kind = steers ? "steer" : this.#detached ? "brief" : this.inTurn ? "aside" : "turn";
    return new Promise((resolve, reject) => this.#open.set(id, { kind, resolve, reject }));
  }

  cancel(): void {
    for (const open of this.#open.values()) open.cancelled = true;
  }

  /** True if a prompt's answer will carry this event, so that the thread need not. */
  take(event: RoomEvent): boolean {
    if (event.type === "accepted") Object.assign(this.#open.get(event.remark) ?? {}, { accepted: true });
    if (event.type === "error" && event.id !== undefined) {
      const refused = this.#open.get(event.id);
      if (!refused || refused.accepted) return false;
      refused.reject(new RequestError(REFUSED, event.message));
      return this.#open.delete(event.id);
    }
    if (event.type !== "announced" || event.executor !== MAIN) return false;
    const turn = [...this.#open.values()].find(({ kind, cancelled }) => kind !== "steer" && !cancelled);
    if (turn) turn.failure = event.about === "failed" ? event.text : undefined;
    return turn !== undefined && event.about === "failed";
  }

  /** Answers those that are over. `closing` ends them all. */
  settle(state: RoomState, closing = false): void {
    for (const [id, open] of this.#open) {
      if (!closing && !isOver(state, id, open)) continue;
      this.#open.delete(id);
      if (open.cancelled || closing) open.resolve("cancelled");
      else if (open.failure) open.reject(new RequestError(FAILED, open.failure));
      else open.resolve("end_turn");
    }
  }
}

function isOver(state: RoomState, id: RemarkId, { kind, accepted, cancelled }: Open): boolean {
  if (!accepted) return false;
  if (kind === "steer") return true;
  if (cancelled) return state.stops.length === 0;
  if (!isDealtWith(state, id)) return false;
  return kind === "brief" || isUsersTurn(state) || (kind === "aside" && state.remarks.get(id)?.holders.length === 0);
}
