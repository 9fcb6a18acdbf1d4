import type { AgentContext, SessionUpdate, StopReason } from "@agentclientprotocol/sdk";
import type { CommandOf } from "../../protocol/commands.ts";
import type { JournalEvent, RoomEvent } from "../../protocol/events.ts";
import type { RemarkId, StepId } from "../../protocol/ids.ts";
import { evolve } from "../../state/evolve.ts";
import { awaitedApprovals } from "../../state/queries.ts";
import type { Room } from "../../state/room.ts";
import { newRoomState, type RoomState } from "../../state/room-state.ts";
import { unreadRemarks } from "../../views/queue.ts";
import { remarkIds } from "../remark-ids.ts";
import { askLeave } from "./approval.ts";
import { commandsOf, factsIn } from "./controls.ts";
import { type ListedModel, Pickers } from "./pickers.ts";
import { Prompts } from "./prompts.ts";
import { type Manner, Thread } from "./thread.ts";

const COMMANDS_AGAIN_MS = [500, 2000, 8000];

export interface Editor extends Manner {
  client: AgentContext;
  /** It has yet to read what it was sent. */
  lags(): boolean;
  /** It asked for `_posy/read`. */
  wantsReceipts: boolean;
}

export interface Opened {
  room: Room;
  history: JournalEvent[];
  skills: { name: string; description: string }[];
  /** Those that the user could switch to. Nothing waits for it. */
  models: Promise<ListedModel[]>;
}

type Words = Omit<CommandOf<"say">, "type" | "id">;

/** One room, as one session of the protocol. */
export class Session {
  readonly room: Room;
  readonly pickers: Pickers;
  readonly #editor: Editor;
  readonly #skills: Opened["skills"];
  readonly #nextId: () => RemarkId;
  readonly #prompts: Prompts;
  readonly #approvals = new Map<StepId, AbortController>();
  #thread: Thread;
  /** What happened before the editor could know the session's id. */
  #early: RoomEvent[] | undefined;
  readonly #again: NodeJS.Timeout[] = [];

  constructor({ room, skills, models }: Opened, editor: Editor) {
    this.room = room;
    this.#editor = editor;
    this.#prompts = new Prompts(editor.detached);
    this.#thread = new Thread(editor);
    this.#skills = skills;
    this.#nextId = remarkIds(room);
    this.pickers = new Pickers(room, models, (configOptions) => {
      if (!this.#early) this.#send([{ sessionUpdate: "config_option_update", configOptions }]);
    });
    this.#early = [...room.greeting];
    room.subscribe((event) => (this.#early ? this.#early.push(event) : this.#take(event)));
  }

  get inTurn(): boolean {
    return this.#prompts.inTurn;
  }

  get #state(): RoomState {
    return this.room.snapshot().state;
  }

  /** Starts the thread afresh from the journal, and shows the editor all of it if asked. */
  recall(history: JournalEvent[], shown: boolean): void {
    const state = newRoomState();
    this.#thread = new Thread(this.#editor);
    for (const event of history) {
      evolve(state, event);
      const updates = this.#thread.recall(event, state);
      if (shown) this.#send(updates);
    }
  }

  greet(): void {
    const early = this.#early ?? [];
    this.#early = undefined;
    const configOptions = this.pickers.options();
    this.#send([commandsOf(this.#state, this.#skills), { sessionUpdate: "config_option_update", configOptions }]);
    // Zed misses a list that comes while it builds the thread's view, and then refuses every command.
    const offer = (): void => this.#send([commandsOf(this.#state, this.#skills)]);
    this.#again.push(...COMMANDS_AGAIN_MS.map((ms) => setTimeout(offer, ms).unref()));
    for (const event of early) this.#take(event);
    // A thread that is loaded again has lost the questions that were open in it.
    for (const { id } of awaitedApprovals(this.#state)) void this.#ask(id);
  }

  prompt(words: Words): Promise<StopReason> {
    return this.#say(words, false).over;
  }

  /** Resolves once the remark is on disk. */
  async steer(words: Words): Promise<RemarkId> {
    const { id, over } = this.#say(words, true);
    await over;
    return id;
  }

  /** The same as Esc in the terminal. What is unread stays for the next turn, unless the client will send it again. */
  cancel(withdrawUnread = false): void {
    this.#prompts.cancel();
    if (withdrawUnread) for (const { id } of unreadRemarks(this.#state)) this.room.send({ type: "withdraw", id });
    if (!this.#state.idle) this.room.send({ type: "stop", scope: "turn" });
    this.#prompts.settle(this.#state);
  }

  async close(): Promise<void> {
    for (const timer of this.#again) clearTimeout(timer);
    this.#prompts.cancel();
    await this.room.close();
    this.#prompts.settle(this.#state, true);
  }

  #say(words: Words, steers: boolean): { id: RemarkId; over: Promise<StopReason> } {
    if (this.#early) this.greet();
    const id = this.#nextId();
    const over = this.#prompts.add(id, steers);
    this.room.send({ type: "say", id, ...words });
    return { id, over };
  }

  #take(event: RoomEvent): void {
    const state = this.#state;
    // An editor that reads slowly misses live output, which the next event replaces.
    if ((event.type === "output" || event.type === "progress") && this.#editor.lags()) return;
    if (!this.#prompts.take(event)) this.#send([...this.#thread.take(event, state), ...factsIn(event, state)]);

    if (event.type === "approval-asked") void this.#ask(event.step);
    if (event.type === "approval-given" || event.type === "call-ended") this.#approvals.get(event.step)?.abort();
    if (event.type === "delivered" && this.#editor.wantsReceipts) {
      const remarks = event.entries.filter((id) => state.remarks.has(id));
      if (remarks.length > 0) this.#notify("_posy/read", { remarks });
    }
    // The state is already that after the whole transition, whose other events may still explain how it ended.
    if ("at" in event) queueMicrotask(() => this.#prompts.settle(this.#state));
  }

  async #ask(step: StepId): Promise<void> {
    const item = this.#thread.call(step);
    const isAwaited = (): boolean => this.#state.calls.get(step)?.approval === "asked";
    if (!item || !isAwaited()) return;
    this.#approvals.get(step)?.abort();
    const withdrawal = new AbortController();
    this.#approvals.set(step, withdrawal);
    const command = await askLeave(this.#editor.client, this.room, item, withdrawal.signal);
    if (this.#approvals.get(step) !== withdrawal) return;
    this.#approvals.delete(step);
    if (!isAwaited()) return;
    if (command.type === "stop") this.cancel();
    else this.room.send(command);
  }

  #send(updates: SessionUpdate[]): void {
    for (const update of updates) this.#notify("session/update", { update });
  }

  #notify(method: string, params: object): void {
    // It fails only once the connection has closed, which closes the room too.
    this.#editor.client.notify(method, { sessionId: this.room.name, ...params }).catch(() => {});
  }
}
