import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { ndJsonStream, type Stream } from "@agentclientprotocol/sdk";
import type { AgentContext } from "../protocol/agent.ts";
import { messageOf, UserError } from "../protocol/errors.ts";
import { ProcessTree } from "../tools/process/tree.ts";
import { Watcher } from "../tools/process/watcher.ts";
import { exited } from "./failures.ts";
import { programOf } from "./installed.ts";
import type { Launch } from "./presets.ts";

const STDERR_KEPT = 2000;
/** A dying process closes one pipe before another, and its last words are the ones that matter. */
const LAST_WORDS_MS = 250;

const watcher = new Watcher();

/** An agent's process and all that it starts. They end together: when it dies, is dismissed, or Posy dies. */
export class AgentProcess {
  /** In the environment of all that it starts. */
  readonly mark = `POSY_AGENT_${randomBytes(8).toString("hex")}`;
  readonly pid: number;
  /** JSON Lines, both ways. */
  readonly stream: Stream;
  frozen = false;
  /** Chunks of output so far. */
  heard = 0;
  readonly #life = new AbortController();
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #tree: ProcessTree;
  readonly #title: string;
  #buried: Promise<unknown> | undefined;

  constructor(launch: Launch, env: NodeJS.ProcessEnv, { workspace, signal }: AgentContext) {
    signal.throwIfAborted();
    const program = programOf(launch, env);
    if (!existsSync(workspace)) throw new UserError(`${launch.title} cannot start: the folder ${workspace} is gone.`);

    // If Posy itself runs as one of that agent's commands, its helpers would all pass for commands.
    const inherited = launch.commandVariable && { [launch.commandVariable]: undefined };
    watcher.watch(this.mark);
    const child = spawn(program, launch.command.slice(1), {
      cwd: workspace,
      env: { ...env, ...inherited, PWD: workspace, [this.mark]: "1" },
      detached: true,
    });
    child.on("error", () => {});
    if (child.pid === undefined) {
      watcher.release(this.mark);
      throw new UserError(`${launch.title} cannot start: the system would not run ${program}.`);
    }
    watcher.watch(this.mark, child.pid);
    this.pid = child.pid;
    this.#child = child;
    this.#title = launch.title;
    this.#tree = new ProcessTree(child.pid, `${this.mark}=1`);
    this.stream = ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>);

    let stderr = "";
    child.stdin.on("error", () => {});
    child.stdout.on("data", () => this.heard++);
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr = (stderr + text).slice(-STDERR_KEPT)));
    child.once("exit", async (code, killedBy) => {
      await once(child, "close", { signal: AbortSignal.timeout(LAST_WORDS_MS) }).catch(() => {});
      this.end(exited(launch, code ?? killedBy, stderr));
    });
    signal.addEventListener("abort", () => this.end(`${launch.title} was dismissed.`), { signal: this.life });
  }

  /** Aborts when it ends, with a `UserError` that says why. */
  get life(): AbortSignal {
    return this.#life.signal;
  }

  /** The first reason given is the one that stands. */
  end(reason: string): void {
    if (this.life.aborted) return;
    this.#child.stdin.end();
    this.#buried = this.#tree.end().then(() => watcher.release(this.mark));
    this.#life.abort(new UserError(reason));
  }

  /** Its output has ended or cannot be read. If that is because it is exiting, the exit gives the reason. */
  disconnected(cause?: unknown): void {
    const reason = `${this.#title} broke off the connection${cause ? `: ${messageOf(cause)}` : "."}`;
    setTimeout(() => this.end(reason), 4 * LAST_WORDS_MS).unref();
  }

  /** Settles as `work` does, unless the agent ends first: then it rejects, once nothing of the agent runs. */
  unlessEnded<Value>(work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      const ended = (): void => void this.#buried?.then(() => reject(this.life.reason));
      const unlessDead =
        <Result>(settle: (result: Result) => void) =>
        (result: Result): void => {
          this.life.removeEventListener("abort", ended);
          if (!this.life.aborted) settle(result);
        };
      if (this.life.aborted) ended();
      this.life.addEventListener("abort", ended);
      work.then(unlessDead(resolve), unlessDead(reject));
    });
  }

  freeze(frozen: boolean): void {
    if (frozen === this.frozen || this.life.aborted) return;
    this.frozen = frozen;
    if (frozen) this.#tree.freeze();
    else this.#tree.thaw();
  }
}
