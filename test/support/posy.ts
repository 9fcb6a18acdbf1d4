import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { type Api, type Reply, type Script, type SeenRequest, startModelServer } from "./model-server.ts";

export const POSY = fileURLToPath(new URL("../../dist/posy.js", import.meta.url));

export const until = <Value>(probe: () => Value) => vi.waitUntil(probe, { timeout: 30_000, interval: 5 });

export const bash = (...commands: string[]): Reply => ({
  calls: commands.map((command) => ({ tool: "bash", args: { command } })),
});

/** The executor gives these replies in order, then says "Done.". Reception always says the same. */
export function inTurn(...replies: Reply[]): Script {
  return ({ tools }) =>
    tools.includes("bash") ? (replies.shift() ?? { text: "Done." }) : { text: "Reception's answer." };
}

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // A killed orphan stays a zombie where nobody reaps it.
    return !existsSync("/proc") || !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A scratch workspace and home, a scripted model, and an environment that holds nothing of this machine's. */
export async function sandbox(script: Script = inTurn(), api: Api = "openai-completions") {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "posy-test-")));
  const [workspace, home] = [join(root, "work"), join(root, "home")];
  mkdirSync(workspace);
  const model = await startModelServer(script);
  const children: ChildProcessWithoutNullStreams[] = [];
  onTestFinished(async () => {
    const running = children.filter((child) => child.exitCode === null && child.signalCode === null);
    await Promise.all(running.map((child) => child.kill("SIGKILL") && once(child, "exit")));
    await model.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });

  const env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: root, POSY_HOME: home };
  const modelFlags = ["--base-url", model.url(api), "--api", api, "--model", "scripted"];
  const path = (name: string) => join(workspace, name);
  /** `launcher` is a command that ends by running its arguments. */
  const start = (args: string[], { cwd = workspace, launcher = [] as string[] } = {}) => {
    const [program, ...rest] = [...launcher, process.execPath, POSY, ...args];
    const child = spawn(program, rest, { cwd, env });
    child.stdin.on("error", () => {});
    children.push(child);
    return child;
  };

  return {
    root,
    workspace,
    home,
    env,
    model,
    modelFlags,
    path,
    start,
    has: (name: string) => existsSync(path(name)),
    /** A command that writes NAME.pid, prints a line every 50 ms, and ends once the file NAME.end exists. */
    slow: (name: string) =>
      `echo $$ > ${path(name)}.new; mv ${path(name)}.new ${path(name)}.pid; until [ -e ${path(name)}.end ]; do echo tick-$((++n)); sleep 0.05; done; touch ${path(name)}.done`,
    async pidOf(name: string) {
      await until(() => existsSync(path(`${name}.pid`)));
      return Number(readFileSync(path(`${name}.pid`), "utf8"));
    },
    /** The first executor request that holds these words from the user. */
    heard: (words: string) =>
      until(() =>
        model.requests.find(
          (request: SeenRequest) => request.tools.includes("bash") && request.userText.includes(words),
        ),
      ),

    async run(args: string[], input = "") {
      const child = start(args);
      child.stdin.end(input);
      const [stdout, stderr, [status]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, "exit"),
      ]);
      return { stdout, stderr, status };
    },

    async rpc(flags = ["--approve", "all"], options = {}) {
      const client = rpcClient(start(["rpc", "--room", "test", ...modelFlags, ...flags], options));
      await client.event("ready");
      return client;
    },
  };
}

function rpcClient(child: ChildProcessWithoutNullStreams) {
  // biome-ignore lint/suspicious/noExplicitAny: tests read events as a client in any language would
  const events: Record<string, any>[] = [];
  let stderr = "";
  createInterface(child.stdout).on("line", (line) => line.endsWith("}") && events.push(JSON.parse(line)));
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const send = (command: object) => child.stdin.write(`${JSON.stringify(command)}\n`);
  return {
    child,
    events,
    send,
    say(words: string, more: object = {}) {
      const id = crypto.randomUUID();
      send({ type: "say", id, text: words, ...more });
      return id;
    },
    /** The first event of this type whose fields include `fields`. */
    event: (type: string, fields: object = {}) =>
      until(() => {
        const found = events.find(
          (event) => event.type === type && Object.entries(fields).every(([name, value]) => event[name] === value),
        );
        if (!found && child.exitCode !== null) throw new Error(`posy exited before "${type}": ${stderr}`);
        return found;
      }),
    /** Waits until the room has heard this remark and come to rest. */
    idleAfter: (remark: string) =>
      until(
        () =>
          events.findLastIndex(({ type }) => type === "idle") > events.findIndex((event) => event.remark === remark) &&
          events.some((event) => event.remark === remark),
      ),
    async kill(signal: NodeJS.Signals = "SIGKILL") {
      child.kill(signal);
      await once(child, "exit");
    },
  };
}
