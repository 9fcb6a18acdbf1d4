import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ModelServer, type Reply, type SeenRequest, startModelServer } from "../../test/support/model-server.ts";
import { until } from "../support/until.ts";
import type { Commands } from "./commands.ts";
import { killAll } from "./processes.ts";
import { KEYS, type Subject } from "./subjects.ts";
import type { Pane, Tmux } from "./tmux.ts";

export const REPLY_MS = 300;
export const PATIENCE_MS = 30_000;
/** Between typing and the key that sends it, so that no UI takes the two for a paste. */
const TYPING_REST_MS = 300;
const QUIET_MS = 800;

const escaped = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");

/** One agent with its own HOME, workspace and scripted model, and the pane that it runs in. */
export class Desk {
  readonly subject: Subject;
  readonly home: string;
  readonly commands: Commands;
  /** The present trial's script. What it leaves unanswered gets "Done.". */
  script: (request: SeenRequest) => Reply | undefined = () => undefined;
  model!: ModelServer;
  pane!: Pane;
  isOpen = false;
  readonly #workspace: string;
  readonly #tmux: Tmux;
  #env: Record<string, string> = {};
  #lastStir = 0;

  constructor(subject: Subject, dir: string, tmux: Tmux, commands: Commands) {
    this.subject = subject;
    this.home = join(dir, "home");
    this.commands = commands;
    this.#workspace = join(dir, "shop");
    this.#tmux = tmux;
  }

  async furnish(): Promise<void> {
    for (const dir of [this.home, this.#workspace]) mkdirSync(dir, { recursive: true });
    this.commands.writeInto(this.#workspace);
    this.model = await startModelServer(async (request) => {
      this.stir();
      const reply = this.subject.isStep(request) ? this.script(request) : { text: '{"title":"Checks"}' };
      await sleep(REPLY_MS);
      return reply ?? { text: "Done." };
    }, this.subject.dialects);
    this.#env = this.subject.environment(this.home, this.model.url(this.subject.api), this.#workspace);
  }

  /** Returns how long it took to draw its prompt. */
  async open(...args: string[]): Promise<number> {
    const command = [...this.subject.launch(this.model.url(this.subject.api)), ...args];
    this.pane = await this.#tmux.open(command, this.#workspace, this.#env);
    this.isOpen = true;
    const start = this.pane.press(KEYS.Enter);
    const { at } = await this.pane.shows(this.subject.prompt);
    this.stir();
    return at - start;
  }

  /** Types, and rests once the words are on the screen. */
  async type(text: string): Promise<void> {
    this.pane.press(text);
    await this.pane.shows(new RegExp(escaped(text)));
    await sleep(TYPING_REST_MS);
  }

  stir(): void {
    this.#lastStir = performance.now();
  }

  async settle(): Promise<void> {
    await until(() => performance.now() - this.#lastStir > QUIET_MS, "the agent to settle", PATIENCE_MS);
  }

  async close(): Promise<void> {
    if (!this.isOpen) return;
    this.isOpen = false;
    await killAll(this.home);
    // The pane has usually gone with its shell.
    await this.pane.close().catch(() => {});
    this.commands.release();
  }
}
