import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Script } from "../support/model-server.ts";
import { bash, inTurn, POSY, sandbox } from "../support/posy.ts";
import { KEY, TerminalWindow } from "../support/terminal.ts";

/** Prints a line every 50 ms until the file `end` exists. */
export const SLOW = "echo $$ > pid.new; mv pid.new slow.pid; until [ -e end ]; do echo tick-$((++n)); sleep 0.05; done";

interface Options {
  flags?: string[];
  settings?: object;
  env?: NodeJS.ProcessEnv;
  columns?: number;
  rows?: number;
}

export class Posy extends TerminalWindow {
  /** What is between the editor's rules. */
  get draft() {
    const rules = this.lines.flatMap((line, row) => (line.startsWith("───") ? row : []));
    return this.lines
      .slice((rules.at(-2) ?? 0) + 1, rules.at(-1))
      .map((line) => line.slice(3))
      .join("\n");
  }

  drafts(text: string) {
    return this.until(() => this.draft === text, `have the draft ${JSON.stringify(text)}`);
  }

  async type(text: string) {
    this.press(text);
    await this.until(() => this.draft.replace(/\s/g, "").includes(text.replace(/\s/g, "")), `echo ${text}`);
  }

  async say(text: string, key = KEY.enter) {
    await this.type(text);
    this.press(key);
    await this.until(() => !this.draft.startsWith(text.slice(0, 30)), `send ${text}`);
  }

  /** Picks the list's line that starts so. */
  async choose(label: string) {
    await this.shows(label);
    await this.shows(/enter confirm|回车确定/);
    const chosen = () => this.lines.find((line) => /^[ ▌]*→ /.test(line)) ?? "";
    while (!chosen().includes(`→ ${label}`)) {
      const before = chosen();
      this.press(KEY.down);
      await this.until(() => chosen() !== before, `reach ${label}`);
    }
    this.press(KEY.enter);
  }
}

/** A sandbox whose PATH also holds Node and whatever the test installs. */
export async function desk(script: Script = inTurn()) {
  const box = await sandbox(script);
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  const write = (path: string, content: string | Buffer, mode = 0o644) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
  };
  const run = (command: string[], { settings, env, columns, rows }: Options = {}) => {
    if (settings) write(join(box.home, "settings.json"), JSON.stringify(settings));
    const whole = { ...box.env, PATH: `${bin}:${box.env.PATH}`, ...env };
    const window = new Posy(command, { cwd: box.workspace, env: whole, columns, rows });
    onTestFinished(async () => void (await window.close()));
    return window;
  };
  const launch = (options: Options = {}) => run(["node", POSY, ...(options.flags ?? [])], options);
  return {
    ...box,
    run,
    launch,
    write: (name: string, content: string | Buffer = "") => write(box.path(name), content),
    install: (name: string, script: string) => write(join(bin, name), `#!/bin/sh\n${script}\n`, 0o755),
    /** With the scripted model, and the room open. */
    async open({ flags = ["--approve", "all"], ...options }: Options = {}) {
      const posy = launch({ ...options, flags: [...box.modelFlags, ...flags] });
      await posy.shows(/% context|上下文/);
      return posy;
    },
  };
}

/** Posy in the middle of a slow command. */
export async function atWork(options: Options = {}, script = inTurn(bash(SLOW))) {
  const box = await desk(script);
  const posy = await box.open(options);
  await posy.say("build the project");
  await posy.shows("│ tick-");
  return { box, posy, pid: await box.pidOf("slow") };
}
