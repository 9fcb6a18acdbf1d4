/** A private tmux server in control mode: keys and screens go over one pipe, so no process is started to time them. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { TimedOut } from "../support/until.ts";

const quoted = (word: string): string => `'${word.replaceAll("'", `'"'"'`)}'`;

export class Tmux {
  readonly #client: ChildProcessWithoutNullStreams;
  readonly #awaited: { resolve(text: string): void; reject(error: Error): void }[] = [];
  /** For each pane that is being watched, what to call when it prints. */
  readonly watchers = new Map<string, () => void>();

  constructor(dir: string) {
    const args = ["-L", "posy-bench", "-f", "/dev/null", "-u", "-C", "new-session", "-x", "120", "-y", "50", "cat"];
    this.#client = spawn("tmux", args, { env: { PATH: process.env.PATH, TMUX_TMPDIR: dir, LANG: "C.UTF-8" } });
    let block: string[] | undefined;
    createInterface(this.#client.stdout).on("line", (line) => {
      // The last field is 1 in the answer to a command of ours.
      const [, ending, ours] = /^%(end|error) \d+ \d+ (\d)$/.exec(line) ?? [];
      if (block && ending) {
        const command = ours === "1" ? this.#awaited.shift() : undefined;
        if (ending === "end") command?.resolve(block.join("\n"));
        else command?.reject(new Error(`tmux: ${block.join(" ")}`));
        block = undefined;
      } else if (block) block.push(line);
      else if (line.startsWith("%begin ")) block = [];
      else if (line.startsWith("%output ")) this.watchers.get(line.split(" ", 2)[1] ?? "")?.();
    });
  }

  run(...words: string[]): Promise<string> {
    this.#client.stdin.write(`${words.map(quoted).join(" ")}\n`);
    return new Promise((resolve, reject) => this.#awaited.push({ resolve, reject }));
  }

  /** The command waits for Enter, so that its clock can start with a key like any other. */
  async open(command: string[], cwd: string, env: Record<string, string>): Promise<Pane> {
    const settings = Object.entries({ TERM: "tmux-256color", LANG: "C.UTF-8", ...env }).map((pair) => pair.join("="));
    const launcher = ["env", "-i", ...settings, "sh", "-c", 'echo waiting; read _; "$@"; read _', "sh", ...command];
    const pane = new Pane(this, await this.run("new-window", "-P", "-F", "#{pane_id}", "-c", cwd, ...launcher));
    await pane.shows(/waiting/);
    return pane;
  }

  async close(): Promise<void> {
    this.#client.stdin.end("kill-server\n");
    await once(this.#client, "close");
  }
}

export class Pane {
  readonly #tmux: Tmux;
  readonly #id: string;

  constructor(tmux: Tmux, id: string) {
    this.#tmux = tmux;
    this.#id = id;
  }

  /** Sends these bytes as a keyboard would, and returns the time just before. */
  press(keys: string): number {
    const bytes = [...Buffer.from(keys)].map((byte) => byte.toString(16));
    const at = performance.now();
    void this.#tmux.run("send-keys", "-t", this.#id, "-H", ...bytes);
    return at;
  }

  text(): Promise<string> {
    return this.#tmux.run("capture-pane", "-p", "-t", this.#id);
  }

  /** Reads the screen each time that it changes. Returns when it first showed this, and all that it showed. */
  async shows(wanted: RegExp, patienceMs = 30_000): Promise<{ at: number; screen: string }> {
    let wake = (): void => {};
    let late = false;
    const limit = setTimeout(() => {
      late = true;
      wake();
    }, patienceMs);
    this.#tmux.watchers.set(this.#id, () => wake());
    try {
      for (;;) {
        const changed = new Promise<void>((resolve) => (wake = resolve));
        const screen = await this.text();
        if (wanted.test(screen)) return { at: performance.now(), screen };
        if (late) throw new TimedOut(`The screen did not show ${wanted}.`);
        await changed;
      }
    } finally {
      clearTimeout(limit);
      this.#tmux.watchers.delete(this.#id);
    }
  }

  async close(): Promise<void> {
    await this.#tmux.run("kill-pane", "-t", this.#id);
  }
}
