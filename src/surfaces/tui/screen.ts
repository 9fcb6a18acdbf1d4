import type { Language } from "../../protocol/settings.ts";
import { pager, picker, question, type Stage, waiting } from "./dialogs.ts";
import { type KeySettings, Keys } from "./keys.ts";
import {
  type Component,
  ProcessTerminal,
  type ScrollView,
  setCapabilities,
  type Terminal,
  TuiAltScreen,
  VStack,
} from "./kit.ts";
import { clean, hang, wrap } from "./text.ts";
import { accent, bold, dim, inverse } from "./theme.ts";
import type { Choice, Heading, Ui } from "./ui.ts";
import { TUI_WORDS, type TuiWords } from "./words.ts";

export interface ScreenOptions {
  /** Until a room is shown, whose own language then counts. */
  language?: Language;
  keys?: KeySettings;
  terminal?: Terminal;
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

export function component(render: (width: number) => readonly string[]): Component {
  return { render, invalidate(): void {} };
}

export function masthead(): string {
  return ` ${accent("✿")} ${bold("Posy")}`;
}

/** Owns the terminal. Keys go to a view or a dialog that the user opened, and otherwise to the tenant. */
export class Screen implements Ui {
  readonly tui: TuiAltScreen;
  readonly keys: Keys;
  readonly #language: Language;
  #tenant: Tenant | undefined;
  #dialog: Component | undefined;
  #view: Component | undefined;
  /** Printed while there was no tenant. The next one gets them. */
  #notes: string[] = [];
  #open = true;

  constructor({ language = "en", keys, terminal = new ProcessTerminal() }: ScreenOptions = {}) {
    this.keys = new Keys(keys);
    this.#language = language;
    // A link's address stays in sight, and nothing is spent on finding out what else the terminal can do.
    setCapabilities({ images: null, trueColor: false, hyperlinks: false });
    this.tui = new TuiAltScreen(terminal, true, undefined, {
      wheelScrollLines: "auto",
      scrollToEndIndicator: () => inverse(this.words.toEnd),
    });
    const screen = this;
    this.tui.setFocus({
      ...component(() => []),
      get capturesViewportInput(): boolean {
        return (screen.#view ?? screen.#dialog) !== undefined;
      },
      handleInput: (data) => (this.#view ?? this.#dialog ?? this.#tenant)?.handleInput?.(data),
    });
    this.#layOut();
    this.tui.setSuspendSignalHandler(() => this.suspend());
    this.tui.start();
  }

  get language(): Language {
    return this.#tenant?.language ?? this.#language;
  }

  get words(): TuiWords {
    return TUI_WORDS[this.language];
  }

  rows(): number {
    return this.tui.terminal.rows;
  }

  host(tenant: Tenant | undefined): void {
    this.#tenant = tenant;
    if (!tenant) return;
    for (const note of this.#notes.splice(0)) tenant.print(note);
    this.#layOut();
    this.tui.renderNow();
  }

  print(text: string): void {
    if (this.#tenant) this.#tenant.print(text);
    else this.#notes.push(text);
    this.tui.requestRender();
  }

  leave(): void {
    this.#tenant?.leave();
  }

  pick<Value>(heading: Heading & { wary?: boolean }, choices: Choice<Value>[]): Promise<Value | undefined> {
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

  view(build: (close: () => void, redraw: () => void) => Component): Promise<void> {
    return this.#stage<void>("view", ({ close, redraw }) => build(() => close(), redraw));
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
    void this.lend(async () => process.kill(process.pid, "SIGTSTP"));
  }

  /** Gives the terminal back, and leaves these lines in its scrollback. */
  close(parting: readonly string[] = []): void {
    if (!this.#open) return;
    this.#open = false;
    this.tui.stop({ preserveScreen: true });
    this.tui.terminal.write(parting.map((line) => `${line}\x1b[0m\r\n`).join(""));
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
      show(build({ words: this.words, rows: () => this.rows(), redraw: () => this.tui.requestRender(), close }));
    });
  }

  #layOut(): void {
    const tenant = this.#tenant;
    const welcome = (width: number): string[] => [
      "",
      masthead(),
      ...hang(wrap(this.words.tagline, width - 4, dim), "   "),
      ...this.#notes.flatMap((note) => ["", ...hang(wrap(clean(note), width - 4), "   ")]),
      "",
      ...(this.#dialog?.render(width) ?? []),
    ];
    const room =
      tenant &&
      new VStack([
        { component: tenant.body, basis: 0, grow: 1, minSize: 1 },
        { component: component((width) => tenant.dock(width, this.#dialog?.render(width))), basis: "auto", shrink: 1 },
      ]);
    this.tui.setLayoutRoot(this.#view ?? room ?? component(welcome));
    this.tui.requestRender();
  }
}
