import type { RoomEvent } from "../../protocol/events.ts";
import type { Language } from "../../protocol/settings.ts";
import { awaitedApprovals } from "../../state/queries.ts";
import type { Room } from "../../state/room.ts";
import type { RoomState } from "../../state/room-state.ts";
import { isWorking, placeholderFor } from "../../views/prompt.ts";
import { evolveTranscript, type RemarkItem, type Transcript, transcriptOf } from "../../views/transcript.ts";
import { type ControlOptions, Controls } from "./controls.ts";
import { drawFooter } from "./footer.ts";
import type { ScrollView } from "./kit.ts";
import { drawBanner } from "./lobby.ts";
import { Log } from "./log.ts";
import { Previewer } from "./previewer.ts";
import type { Screen, Tenant } from "./screen.ts";
import { drawStrip, FRAME_MS } from "./strip.ts";
import { clean, hang, oneLine, wrap } from "./text.ts";
import { accent, dim, reception } from "./theme.ts";

/** How long an answer stays above the editor after work has pushed it off the screen. */
const PINNED_MS = 20_000;
const PINNED_ROWS = 6;
/** The bell rings only for a user who has not touched a key for this long. */
const AWAY_MS = 30_000;

export interface ConversationOptions extends ControlOptions {
  /** What the room's journal held when it was opened. */
  history?: readonly RoomEvent[];
  /** False keeps the bell silent. */
  bell?: boolean;
  /** Lines under the masthead. */
  introduction?(language: Language): string[];
  /** A suggestion to show above the editor. */
  coach?(state: RoomState): string | undefined;
}

/** One room on the screen. */
export class Conversation implements Tenant {
  /** Resolves when the user leaves. The last screens of the conversation are then the screen's parting lines. */
  readonly ended: Promise<void>;
  readonly #screen: Screen;
  readonly #room: Room;
  readonly #options: ConversationOptions;
  readonly #transcript: Transcript;
  readonly #log: Log;
  readonly #controls: Controls;
  readonly #previewer: Previewer;
  #end: () => void = () => {};
  #frameTimer: NodeJS.Timeout | undefined;
  #pinned: { item: RemarkItem; until: number } | undefined;
  #lastKeyAt = Date.now();
  #title = "";

  constructor(screen: Screen, options: ConversationOptions) {
    const { room, history = [] } = options;
    this.#screen = screen;
    this.#room = room;
    this.#options = options;
    this.#transcript = transcriptOf(history);
    for (const event of room.greeting) evolveTranscript(this.#transcript, event);
    this.#log = new Log(
      screen,
      this.#transcript,
      () => room.snapshot(),
      (width) => this.#banner(width),
    );
    this.#controls = new Controls(screen, options, {
      toggleFolds: () => {
        this.#log.unfolded = !this.#log.unfolded;
      },
      fail: (message) => this.#hear({ type: "error", message }),
      said: () => this.body.scrollToEnd(),
    });

    const { prompt } = screen;
    this.#previewer = new Previewer(screen, room);
    for (const { text } of [...this.#transcript.remarks.values()].slice(-100)) prompt.addToHistory(text);
    prompt.onChange = () => this.#previewer.refresh();

    const unsubscribe = room.subscribe((event) => this.#hear(event));
    this.ended = new Promise((resolve) => {
      this.#end = () => {
        unsubscribe();
        prompt.onChange = undefined;
        clearTimeout(this.#frameTimer);
        this.#previewer.cancel();
        screen.host(undefined);
        this.body.scrollToEnd();
        screen.parting = this.#transcript.remarks.size > 0 ? this.#log.render(screen.tui.terminal.columns) : [];
        resolve();
      };
    });
    screen.host(this);
    for (const draft of screen.lobby.said.splice(0)) this.#controls.submit(draft);
    this.#previewer.refresh();
  }

  get language(): Language {
    return this.#room.snapshot().state.settings.language;
  }

  get body(): ScrollView {
    return this.#log.view;
  }

  leave(): void {
    this.#end();
  }

  print(text: string): void {
    evolveTranscript(this.#transcript, { type: "announced", about: "news", text, at: Date.now() });
  }

  handleInput(data: string): void {
    this.#lastKeyAt = Date.now();
    this.#controls.handleInput(data);
  }

  dock(width: number, dialog?: readonly string[]): string[] {
    const { approval, flash } = this.#controls;
    const { preview, isStale } = this.#previewer;
    const { prompt, keys } = this.#screen;
    const snapshot = this.#room.snapshot();
    const { state } = snapshot;
    const rows = this.#screen.rows();
    this.#keepTime(state);
    this.#setTitle(state);

    const inSight = dialog
      ? []
      : [
          ...this.#log.justSaid(),
          ...awaitedApprovals(state)
            .slice(0, 1)
            .map(({ id }) => id),
        ];
    const strip = drawStrip(snapshot, keys, inSight, width, Math.max(2, Math.floor(rows / 3)));
    if (dialog) return [...strip, ...dialog];
    const editor = prompt.draw(width, placeholderFor(state));
    const facts = {
      state,
      keys,
      flash,
      draft: prompt.getText(),
      images: prompt.imagesIn(),
      preview,
      isStale,
    };
    const below = [...editor, ...drawFooter(facts, width)];
    const card = approval.render(width, Math.min(rows - strip.length - below.length - 2, 24), !prompt.isEmpty);
    if (card.length > 0) return [...card, ...strip, ...below];

    const tip = this.#options.coach?.(state);
    const coaching = tip ? hang(wrap(clean(tip), width - 4, reception), ` ${reception("✿")} `) : [];
    const rest = [...coaching, ...strip, ...below];
    return [...this.#drawPinned(width, rows - rest.length - 2, snapshot.now), ...rest];
  }

  #hear(event: RoomEvent): void {
    const [changed] = evolveTranscript(this.#transcript, event);
    this.#controls.remarks.hear(event);
    if (event.type === "accepted") this.#pinned = undefined;
    if (changed?.kind === "remark" && (event.type === "reply-delta" || event.type === "answered"))
      this.#pinned = { item: changed, until: Date.now() + PINNED_MS };
    if (event.type === "request-started") setTimeout(() => this.#log.loadMarkdown(), FRAME_MS).unref();
    if (event.type === "call-started" || event.type === "turn-ended") this.#previewer.refresh();
    const needsUser = event.type === "approval-asked" || (event.type === "announced" && event.about !== "news");
    if (needsUser && this.#options.bell !== false && Date.now() - this.#lastKeyAt > AWAY_MS)
      this.#screen.tui.terminal.write("\x07");
    this.#screen.tui.requestRender();
  }

  /** Ages and spinners move only while there is work: an idle room draws nothing. */
  #keepTime(state: RoomState): void {
    clearTimeout(this.#frameTimer);
    const wait = isWorking(state) ? FRAME_MS : state.calls.size > 0 || this.#pinned ? 10 * FRAME_MS : undefined;
    if (wait) this.#frameTimer = setTimeout(() => this.#screen.tui.requestRender(), wait).unref();
  }

  #setTitle(state: RoomState): void {
    const mark = awaitedApprovals(state).length > 0 ? "?" : isWorking(state) ? "●" : "✿";
    const title = `${mark} Posy · ${this.#room.name}`;
    if (title !== this.#title) this.#screen.tui.terminal.setTitle(title);
    this.#title = title;
  }

  #drawPinned(width: number, sightRows: number, now: number): string[] {
    if (this.#pinned && this.#pinned.until < now) this.#pinned = undefined;
    if (!this.#pinned || !this.body.isFollowingEnd) return [];
    const { item } = this.#pinned;
    const answer = this.#log.answersOutOfSight(item, width, sightRows - PINNED_ROWS);
    if (answer.length === 0) return [];
    const shown = answer.length > PINNED_ROWS ? [...answer.slice(0, PINNED_ROWS - 1), dim("  … PgUp")] : answer;
    return hang([`${accent("›")} ${dim(oneLine(item.text, width - 4))}`, ...shown, ""], " ");
  }

  #banner(width: number): string[] {
    const { opening } = this.#room.snapshot().state;
    const lines = this.#options.introduction?.(this.language) ?? [this.#screen.words.tagline];
    return drawBanner(opening?.workspace ?? "", lines, width);
  }
}
