import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync } from "node:fs";
import type { Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../../protocol/errors.ts";
import type { CallContext } from "../../protocol/tool.ts";
import { openPipe, type Pipe } from "./pipe.ts";
import { newMark, ProcessTree } from "./tree.ts";
import { Watcher } from "./watcher.ts";

export interface CommandOptions extends Pick<CallContext, "workspace" | "signal" | "onFreeze"> {
  env: NodeJS.ProcessEnv;
  onOutput(chunk: Buffer): void;
}

export type Ending =
  { kind: "exited"; code: number | null; signal: NodeJS.Signals | null } | { kind: "interrupted"; survivors: number[] };

/** Nobody is there to page, edit or type a password, and output should come as it is printed. */
const UNATTENDED = {
  TERM: "dumb",
  PAGER: "cat",
  GIT_PAGER: "cat",
  EDITOR: "false",
  VISUAL: "false",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  // Or else a frozen `git status` would hold the lock on the index.
  GIT_OPTIONAL_LOCKS: "0",
  PYTHONUNBUFFERED: "1",
  // `cd` must go where the approval rules think it goes.
  CDPATH: undefined,
};

/** How long a finished command's helpers, such as `>(tee log)`, get to write their last. */
const LINGER_MS = 50;

export const watcher = new Watcher();

/** Runs a command until it exits or, after an abort, until its whole tree is dead. */
export async function runCommand(command: string, options: CommandOptions): Promise<Ending> {
  const pipe = await openPipe();
  const mark = newMark();
  let reader = pipe?.reader;
  try {
    if (options.signal.aborted) {
      if (pipe) closeSync(pipe.writerFd);
      return { kind: "interrupted", survivors: [] };
    }
    watcher.watch(mark);
    const child = spawnShell(command, mark, pipe, options);
    if (child.pid === undefined) {
      const [error] = await once(child, "error");
      const cause = existsSync(options.workspace) ? messageOf(error) : `the folder ${options.workspace} is gone`;
      throw new Error(`Could not start bash: ${cause}.`);
    }
    watcher.watch(mark, child.pid);
    reader ??= child.stdout as Socket;
    reader.on("data", options.onOutput).on("error", () => {});
    const ending = await supervise(child, new ProcessTree(child.pid, `${mark}=1`), options);
    await drain(reader, ending.kind === "exited" ? LINGER_MS : 0);
    return ending;
  } finally {
    watcher.release(mark);
    // A daemon may still hold the pipe. Closing our end would kill it at its next write, so read on and discard.
    reader?.off("data", options.onOutput).resume().unref();
  }
}

function spawnShell(command: string, mark: string, pipe: Pipe | undefined, options: CommandOptions): ChildProcess {
  try {
    // The outer shell only joins the two streams, which keeps them in the order written.
    return spawn("bash", ["-c", 'exec "$BASH" -c -- "$1" bash 2>&1', "bash", command], {
      cwd: options.workspace,
      env: { ...options.env, ...UNATTENDED, PWD: options.workspace, [mark]: "1" },
      detached: true,
      stdio: ["ignore", pipe?.writerFd ?? "pipe", "ignore"],
    });
  } finally {
    if (pipe) closeSync(pipe.writerFd);
  }
}

function supervise(child: ChildProcess, tree: ProcessTree, { signal, onFreeze }: CommandOptions): Promise<Ending> {
  return new Promise((resolve) => {
    let running = true;
    let frozen = false;
    const interrupt = (): void => {
      running = false;
      resolve(tree.end().then((survivors) => ({ kind: "interrupted", survivors })));
    };
    signal.addEventListener("abort", interrupt, { once: true });
    child.once("exit", (code, killedBy) => {
      if (!running) return;
      running = false;
      signal.removeEventListener("abort", interrupt);
      // A freeze that came as the command ended must not hold its daemons for ever.
      if (frozen) tree.thaw();
      resolve({ kind: "exited", code, signal: killedBy });
    });
    onFreeze((freeze) => {
      if (!running || freeze === frozen) return;
      frozen = freeze;
      if (frozen) tree.freeze();
      else tree.thaw();
    });
  });
}

/** Reads all that the command wrote, without waiting for a daemon to close the pipe. */
async function drain(reader: Socket, lingerMs: number): Promise<void> {
  if (lingerMs > 0 && !reader.readableEnded) {
    await once(reader, "end", { signal: AbortSignal.timeout(lingerMs) }).catch(() => {});
  }
  // One whole poll of the event loop, which empties the pipe, lies between two turns.
  for (let turn = 0; turn < 2 && !reader.readableEnded; turn++) await nextTurn();
}
