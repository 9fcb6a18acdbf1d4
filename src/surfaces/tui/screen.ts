import type { Language } from "../../protocol/settings.ts";
import { joiningPastes } from "./bursts.ts";
import { pager, picker, question, type Stage, waiting } from "./dialogs.ts";
import { onEveryExit } from "./exits.ts";
import { type KeySettings, Keys } from "./keys.ts";
import { type Component, getWordSegmenter, type ScrollView, setCapabilities, TuiAltScreen, VStack } from "./kit.ts";
import { Lobby } from "./lobby.ts";
import { Prompt } from "./prompt.ts";
import { Terminal } from "./terminal.ts";
import { inverse } from "./theme.ts";
import type { Choice, Heading, PickHeading, Ui } from "./ui.ts";
import { TUI_WORDS, type TuiWords } from "./words.ts";

const SAVE_TITLE = "\x1b[22;0t";
const RESTORE_TITLE = "\x1b[23;0t";

export interface ScreenOptions {
  /** Until a room is shown, whose own language then counts. */
  language?: Language;
  keys?: KeySettings;
  /** False leaves the mouse to the terminal. */
  mouse?: boolean;
}

/** What fills the screen between dialogs. */
export interface Tenant {
  readonly language: Language;
  readonly body: ScrollView;
  /** The lines under the body. A dialog takes the place of the editor among them. */
  dock(width: number, dialog?: readonly string[]): string[];
  handleInput(data: string): void;
  print(text: string): void;
  leave(): void;
}

function component(render: (width: number) => readonly string[]): Component {
  return { render, invalidate(): void {} };
}

/** Owns the terminal. Keys go to a view or a dialog that the user opened, and otherwise to the tenant. */
export class Screen implements Ui {
  readonly tui: TuiAltScreen;
  keys = new Keys();
  /** It outlasts each room, and so does the draft. */
  readonly prompt: Prompt;
  readonly lobby = new Lobby(this);
  /** Lines to leave in the terminal's scrollback. */
  parting: string[] = [];
  /** The last address that was printed. It may have been wrapped, which spoils it for the mouse. */
  link: string | undefined;
  readonly #forgetExits = onEveryExit(() => this.close());
  readonly #terminal = new Terminal();
  #language: Language;
  #tenant: Tenant | undefined;
  #dialog: Component | undefined;
  #view: Component | undefined;
  #open = true;

  constructor(language: Language) {
    this.#language = language;
    // A link's address stays in sight, and nothing is spent on finding out what else the terminal can do.
    setCapabilities({ images: null, trueColor: false, hyperlinks: false });
    this.tui = new TuiAltScreen(this.#terminal, true, undefined, {
      mouse: false,
      wheelScrollLines: "auto",
      scrollToEndIndicator: () => inverse(this.words.toEnd),
    });
    this.prompt = new Prompt(this.tui);
    const screen = this;
    this.tui.setFocus({
      ...component(() => []),
      get capturesViewportInput(): boolean {
        return (screen.#view ?? screen.#dialog) !== undefined || screen.prompt.isShowingAutocomplete();
      },
      handleInput: joiningPastes((data) => this.#handleInput(data)),
    });
    this.#layOut();
    this.tui.setSuspendSignalHandler(() => this.suspend());
    this.tui.terminal.write(SAVE_TITLE);
    this.tui.start();
    this.tui.renderNow();
    // The first segmenter to be used loads the locales, which no key should wait for.
    getWordSegmenter().segment("");
  }

  /** The first frame does not wait for the settings to be read. */
  adopt({ language = this.#language, keys, mouse = true }: ScreenOptions): void {
    this.#language = language;
    this.keys = new Keys(keys);
    if (mouse) this.#terminal.takeMouse();
    this.tui.requestRender();
  }

  get language(): Language {
    return this.#tenant?.language ?? this.#language;
  }

  get words(): TuiWords {
    return TUI_WORDS[this.language];
  }

  get isDrafting(): boolean {
    return !this.prompt.isEmpty || this.lobby.said.length > 0;
  }

  rows(): number {
    return this.tui.terminal.rows;
  }

  host(tenant: Tenant | undefined): void {
    this.#language = this.language;
    this.#tenant = tenant;
    if (tenant) for (const note of this.lobby.notes.splice(0)) tenant.print(note);
    this.#layOut();
  }

  print(note: string): void {
    const link = /^https?:\/\/\S+/.exec(note)?.[0];
    this.link = link ?? this.link;
    const text = link ? `${note}\n${this.words.copyLink}` : note;
    if (this.#tenant) this.#tenant.print(text);
    else this.lobby.notes.push(text);
    this.tui.requestRender();
  }

  leave(): void {
    (this.#tenant ?? this.lobby).leave();
  }

  pick<Value>(heading: PickHeading<Value>, choices: Choice<Value>[]): Promise<Value | undefined> {
    return this.#stage("dialog", (stage) => picker(heading, choices, stage));
  }

  ask(heading: Heading & { secret?: boolean; initial?: string }): Promise<string | undefined> {
    return this.#stage("dialog", (stage) => question(heading, stage));
  }

  async wait<Result>(title: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    const controller = new AbortController();
    const working = work(controller.signal);
    const outcome = await this.#stage<Promise<Result>[]>("dialog", (stage) => {
      const settle = (): void => stage.close([working]);
      working.then(settle, settle);
      return waiting(title, stage);
    });
    if (!outcome) controller.abort();
    return outcome?.[0];
  }

  page(draw: (width: number) => string[]): Promise<void> {
    return this.#stage<void>("view", (stage) => pager(draw, stage));
  }

  /** Lends the terminal, as the shell left it, to another program. */
  async lend<Result>(use: () => Promise<Result>): Promise<Result> {
    this.tui.stop({ preserveScreen: true });
    try {
      return await use();
    } finally {
      if (this.#open) {
        this.tui.start();
        this.tui.requestRender(true);
      }
    }
  }

  /** The signal takes effect before `kill` returns, or not at all where no shell could bring Posy back. */
  suspend(): void {
    void this.lend(async () => process.kill(0, "SIGTSTP"));
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    this.#forgetExits();
    // After a hang-up there is no terminal left to restore, and that is no fault.
    process.stdin.on("error", () => {});
    this.tui.stop({ preserveScreen: true });
    this.tui.terminal.write(RESTORE_TITLE + this.parting.map((line) => `${line}\x1b[0m\r\n`).join(""));
  }

  #handleInput(data: string): void {
    // With no room to go back to, this key leaves Posy rather than the question.
    if (this.#dialog && !this.#tenant && this.keys.actionOf(data) === "clear") this.lobby.leave();
    else (this.#view ?? this.#dialog ?? this.#tenant ?? this.lobby).handleInput?.(data);
  }

  #stage<Result>(as: "dialog" | "view", build: (stage: Stage<Result>) => Component): Promise<Result | undefined> {
    return new Promise((resolve) => {
      let closed = false;
      const show = (shown: Component | undefined): void => {
        if (as === "dialog") this.#dialog = shown;
        else this.#view = shown;
        this.#layOut();
      };
      const close = (result?: Result): void => {
        if (!closed) show(undefined);
        closed = true;
        resolve(result);
      };
      const redraw = (): void => this.tui.requestRender();
      const toDraft = (data: string): void => (this.#tenant ?? this.lobby).handleInput(data);
      show(build({ words: this.words, rows: () => this.rows(), redraw, toDraft, close }));
    });
  }

  #layOut(): void {
    const tenant = this.#tenant;
    const room =
      tenant &&
      new VStack([
        { component: tenant.body, basis: 0, grow: 1, minSize: 1 },
        { component: component((width) => tenant.dock(width, this.#dialog?.render(width))), basis: "auto", shrink: 1 },
      ]);
    this.tui.setLayoutRoot(
      this.#view ?? room ?? component((width) => this.lobby.draw(width, this.#dialog?.render(width))),
    );
    this.tui.requestRender();
  }
}
