import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createTools } from "../../src/tools/index.ts";
import { OutputStore } from "../../src/tools/output/store.ts";

/** The state letter that `ps` shows, or "" for a process that is dead. */
export function stateOf(pid: number) {
  const { stdout } = spawnSync("ps", ["-o", "state=", "-p", String(pid)], { encoding: "utf8" });
  return stdout.trim().slice(0, 1).replace("Z", "");
}

export const alive = (pid: number) => stateOf(pid) !== "";

/** Shell for a sleeper that writes its pid to a file, after leaving its session if told to. macOS has no `setsid`. */
export const sleeper = (name: string, { setsid = false, stubborn = false } = {}) =>
  `perl -MPOSIX -e '${setsid ? "setsid;" : ""} ${stubborn ? '$SIG{TERM}="IGNORE";' : ""} ` +
  `open F, ">${name}.new"; print F $$; close F; rename "${name}.new", "${name}.pid"; sleep 100'`;

/** The real tools in a scratch workspace. `atHome` makes that the user's home folder, with Posy's in it. */
export function kit({ atHome = false, keys = [] } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "posy-tools-")));
  const workspace = join(root, "work");
  const outputDir = join(root, "output");
  const env = { PATH: process.env.PATH, HOME: atHome ? workspace : root };
  mkdirSync(workspace);
  const bounds = { readable: [outputDir], home: join(env.HOME, "posy"), userHome: env.HOME };
  const tools = createTools({ outputDir, env, bounds, store: new OutputStore(outputDir, keys) });
  const tool = (name: string) => tools.find(({ spec }) => spec.name === name) ?? expect.unreachable(name);
  const path = (name: string) => join(workspace, name);
  const seen: number[] = [];
  const aborts: (() => Promise<unknown>)[] = [];
  let steps = 0;

  onTestFinished(async () => {
    await Promise.allSettled(aborts.map((abort) => abort()));
    for (const pid of seen.filter(alive)) process.kill(pid, "SIGKILL");
    rmSync(root, { recursive: true, force: true });
  });

  function start(name: string, args: unknown) {
    const controller = new AbortController();
    const listeners: ((frozen: boolean) => void)[] = [];
    const outputs: string[] = [];
    const progress: (number | undefined)[] = [];
    const step = `s${++steps}`;
    const result =
      tool(name).run?.(args, {
        step,
        workspace,
        signal: controller.signal,
        onFreeze: (listener) => listeners.push(listener),
        output: (tail) => outputs.push(tail),
        progress: (fraction) => progress.push(fraction),
      }) ?? expect.unreachable(`${name} has no run`);
    const abort = () => {
      controller.abort();
      return result;
    };
    aborts.push(abort);
    const freeze = (frozen: boolean) => {
      for (const listener of listeners) listener(frozen);
    };
    return { step, result, outputs, progress, abort, freeze };
  }

  return {
    root,
    workspace,
    outputDir,
    env,
    tools,
    path,
    start,
    run: (name: string, args: unknown) => start(name, args).result,
    bash: (command: string) => start("bash", { command }),
    inspect: (name: string, args: unknown) => tool(name).inspect(args, workspace),
    get: (name: string) => readFileSync(path(name), "utf8"),
    put(name: string, content: string | Buffer) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content);
    },
    /** Waits for sleepers to start. */
    async pids(...names: string[]) {
      await expect.poll(() => names.every((name) => existsSync(path(`${name}.pid`)))).toBe(true);
      const pids = names.map((name) => Number(readFileSync(path(`${name}.pid`), "utf8")));
      seen.push(...pids);
      return pids;
    },
  };
}
