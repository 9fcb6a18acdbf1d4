import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import xterm, { type Terminal } from "@xterm/headless";

/** Runs its arguments on a real pseudo-terminal. It copies bytes both ways, and reads new sizes from descriptor 3. */
const RELAY = `
import fcntl, os, pty, select, struct, sys, termios, threading
def resize(fd, size):
    fcntl.ioctl(fd, termios.TIOCSWINSZ, struct.pack("4H", *map(int, size.split()[-2:]), 0, 0))
def keys():
    while data := os.read(0, 65536):
        while data: data = data[os.write(master, data):]
pid, master = pty.fork()
if pid == 0:
    resize(0, sys.argv[1])
    os.close(3)
    os.execvp(sys.argv[2], sys.argv[2:])
threading.Thread(target=keys, daemon=True).start()
try:
    while True:
        if 3 in select.select([master, 3], [], [])[0]:
            if not (size := os.read(3, 99)): break
            resize(master, size)
        elif data := os.read(master, 65536):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else: break
except OSError: pass
os.close(master)
os._exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) & 255)
`;

const SYNCHRONISED_OUTPUT = 2026;

export const KEY = {
  enter: "\r",
  tab: "\t",
  esc: "\x1b",
  backspace: "\x7f",
  up: "\x1b[A",
  down: "\x1b[B",
  left: "\x1b[D",
  pageUp: "\x1b[5~",
  ctrlEnd: "\x1b[1;5F",
  ctrl: (letter: string): string => String.fromCharCode(letter.charCodeAt(0) - 96),
  alt: (key: string): string => `\x1b${key}`,
};

export interface TerminalOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  columns?: number;
  rows?: number;
}

/** A command on a pseudo-terminal, with a terminal emulator at the other end. */
export class TerminalWindow {
  readonly emulator: Terminal;
  readonly exited: Promise<number>;
  /** Every byte that the command has written. */
  written = "";
  title = "";
  bells = 0;
  readonly #relay: ChildProcess;
  readonly #checks = new Set<() => void>();
  #inFrame = false;

  constructor(command: string[], { cwd, env, columns = 100, rows = 36 }: TerminalOptions) {
    this.emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
    this.#relay = spawn("python3", ["-ISc", RELAY, `${rows} ${columns}`, ...command], {
      cwd,
      env: { TERM: "xterm-256color", LANG: "C.UTF-8", ...env },
      stdio: ["pipe", "pipe", "inherit", "pipe"],
    });
    this.#relay.stdin?.on("error", () => {});
    this.#relay.stdio[3]?.on("error", () => {});
    this.onOutput((data) => {
      this.written += data;
      this.emulator.write(data, () => {
        for (const check of this.#checks) check();
      });
    });
    this.emulator.onData((reply) => this.press(reply));
    for (const final of ["h", "l"])
      this.emulator.parser.registerCsiHandler({ prefix: "?", final }, ([mode]) => {
        if (mode === SYNCHRONISED_OUTPUT) this.#inFrame = final === "h";
        return false;
      });
    this.emulator.onBell(() => this.bells++);
    this.emulator.onTitleChange((title) => {
      this.title = title;
    });
    this.exited = once(this.#relay, "close").then(
      ([status]) => new Promise((parsed) => this.emulator.write("", () => parsed(status))),
    );
  }

  /** Returns the function that ends the listening. */
  onOutput(listener: (data: string) => void): () => void {
    this.#relay.stdout?.setEncoding("utf8").on("data", listener);
    return () => this.#relay.stdout?.off("data", listener);
  }

  get lines(): string[] {
    const { active } = this.emulator.buffer;
    return Array.from(
      { length: active.length },
      (_, row) => active.getLine(row)?.translateToString(true).trimEnd() ?? "",
    );
  }

  get text(): string {
    return this.lines.join("\n");
  }

  press(...keys: string[]): void {
    this.#relay.stdin?.write(keys.join(""));
  }

  paste(text: string): void {
    this.press(`\x1b[200~${text}\x1b[201~`);
  }

  /** Waits until the screen shows this. */
  shows(wanted: string | RegExp): Promise<void> {
    const isShown = (): boolean => (typeof wanted === "string" ? this.text.includes(wanted) : wanted.test(this.text));
    return this.until(isShown, `show ${wanted}`);
  }

  hides(unwanted: string): Promise<void> {
    return this.until(() => !this.text.includes(unwanted), `hide ${unwanted}`);
  }

  until(isSo: () => boolean, what = `meet ${isSo}`): Promise<void> {
    return new Promise((resolve, reject) => {
      const limit = setTimeout(() => reject(new Error(`The screen did not ${what}:\n${this.text}`)), 30_000);
      const check = (): void => {
        // A frame may arrive in pieces.
        if (this.#inFrame || !isSo()) return;
        clearTimeout(limit);
        this.#checks.delete(check);
        resolve();
      };
      this.#checks.add(check);
      check();
    });
  }

  resize(columns: number, rows: number): void {
    this.emulator.resize(columns, rows);
    (this.#relay.stdio[3] as Writable).write(`${rows} ${columns}\n`);
  }

  /** Hangs up, as closing the window does. */
  close(): Promise<number> {
    this.#relay.stdio[3]?.destroy();
    return this.exited;
  }
}
