import type { Command, CommandOf } from "../../../protocol/commands.ts";
import { messageOf } from "../../../protocol/errors.ts";
import type { RoomEvent } from "../../../protocol/events.ts";
import type { RemarkId } from "../../../protocol/ids.ts";
import type { Image } from "../../../protocol/model.ts";
import type { Language } from "../../../protocol/settings.ts";
import type { RoomState } from "../../../state/room-state.ts";
import { evolveTranscript, type Transcript, transcriptOf } from "../../../views/transcript.ts";
import type { RemoteRoom } from "../client/remote-room.ts";
import { BLANK, type Composition, type Said, withReturned } from "./draft.ts";
import { keep, recall } from "./stored.ts";
import { BROWSER_LANGUAGE, PAGE_WORDS, type PageWords } from "./words.ts";

const EARLIER_EVENTS = 1500;

/** One room as this page holds it: its transcript and the draft. The room decides everything else. */
export class Visit {
  readonly room: RemoteRoom;
  transcript: Transcript = transcriptOf();
  /** How many of the journal's events come before the transcript's. */
  unfolded = 0;
  /** How many items have been put before those that it began with. */
  prepended = 0;
  draft: Composition;
  lastSaid: RemarkId | undefined;
  /** Counts refusals, and answers to what was said here, which only the conversation shows. */
  answers = 0;
  readonly images = new Map<RemarkId, Image[]>();
  /** Words sent from here that the room has yet to take or refuse. */
  readonly #inFlight = new Map<RemarkId, Said>();
  readonly #watchers = new Set<() => void>();
  readonly #ending = new AbortController();

  constructor(room: RemoteRoom) {
    this.room = room;
    this.draft = recall("sessionStorage", `draft:${room.name}`) ?? BLANK;
    this.#fold(room.earlier);
    room.subscribe((event) => this.#hear(event));
    room.watch(() => {
      if (room.connection.state === "ended") for (const id of [...this.#inFlight.keys()].reverse()) this.#giveBack(id);
      this.#changed();
    });

    const { signal } = this.#ending;
    addEventListener("pagehide", () => this.#keepDraft(), { signal });
    addEventListener("online", () => room.redial(), { signal });
    // A phone that wakes may hold a socket that is long dead.
    document.addEventListener("visibilitychange", () => (document.hidden ? this.#keepDraft() : room.redial()), {
      signal,
    });
  }

  get state(): RoomState {
    return this.room.snapshot().state;
  }

  /** The room's, which follows the user's remarks. Before any, the browser's is the better guess. */
  get language(): Language {
    const { settings, remarks } = this.state;
    return remarks.size > 0 || settings.languageFixed ? settings.language : BROWSER_LANGUAGE;
  }

  get words(): PageWords {
    return PAGE_WORDS[this.language];
  }

  /** What was said here and is not yet in the transcript. */
  get sending(): [RemarkId, Said][] {
    return [...this.#inFlight].filter(([id]) => !this.state.remarks.has(id));
  }

  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  send(command: Command): void {
    this.room.send(command);
  }

  say(said: Said, how: Pick<CommandOf<"say">, "as" | "now">): void {
    // Short enough to type after /withdraw, and unlikely to be another client's.
    const id = `w${Math.random().toString(36).slice(2, 9)}`;
    this.#inFlight.set(id, said);
    this.lastSaid = id;
    this.send({ type: "say", id, ...said, ...how });
  }

  /** If the remark has been read meanwhile, the new words go to the draft. */
  edit(id: RemarkId, text: string): void {
    this.#inFlight.set(id, { text });
    this.send({ type: "edit", id, text });
  }

  compose(change: Partial<Composition>): void {
    this.draft = { ...this.draft, ...change };
    this.#changed();
  }

  /** A line for this page alone. */
  tell(message: string): void {
    this.#hear({ type: "error", message });
    this.#changed();
  }

  async unfoldEarlier(): Promise<void> {
    const from = Math.max(0, this.unfolded - EARLIER_EVENTS);
    try {
      await this.room.loadEarlier(this.room.earlier - from);
    } catch (error) {
      return this.tell(messageOf(error));
    }
    const before = this.transcript.items.length;
    this.#fold(Math.max(from, this.room.earlier));
    this.prepended += this.transcript.items.length - before;
    this.#changed();
  }

  async end(): Promise<void> {
    this.#ending.abort();
    this.#keepDraft();
    await this.room.close();
    this.#keepDraft();
  }

  #fold(from: number): void {
    const { history, earlier, greeting } = this.room;
    this.transcript = transcriptOf();
    this.unfolded = from;
    for (const event of [...history.slice(from - earlier), ...greeting]) this.#take(event);
  }

  #take(event: RoomEvent): void {
    evolveTranscript(this.transcript, event);
    if (event.type === "accepted" && event.images) this.images.set(event.remark, event.images);
  }

  #hear(event: RoomEvent): void {
    this.#take(event);
    const isAnswer = event.type === "answering" || (event.type === "receipt" && event.takenFor[0]?.kind === "command");
    if (event.type === "error" || (isAnswer && event.remark === this.lastSaid)) this.answers++;
    if (event.type === "accepted" || event.type === "edited") this.#inFlight.delete(event.remark);
    if (event.type === "error" && event.id !== undefined) this.#giveBack(event.id);
  }

  #giveBack(id: RemarkId): void {
    const said = this.#inFlight.get(id);
    this.#inFlight.delete(id);
    if (said) this.draft = withReturned(this.draft, said);
  }

  /** Words that may not have arrived are kept as a draft, and are never sent again unasked. */
  #keepDraft(): void {
    keep(
      "sessionStorage",
      `draft:${this.room.name}`,
      [...this.#inFlight.values()].reduceRight(withReturned, this.draft),
    );
  }

  #changed(): void {
    for (const watcher of this.#watchers) watcher();
  }
}
