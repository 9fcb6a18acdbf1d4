import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type ProcessEntry, type ProcessTable, systemTable } from "./table.ts";

/** How long processes get to leave politely. */
const GRACE_MS = 1200;
/** What outlives SIGKILL this long is another user's, or stuck in the kernel. */
const GIVE_UP_MS = GRACE_MS + 3000;

/** The name of a variable by which one command's processes are known. */
export function newMark(): string {
  return `POSY_CALL_${randomBytes(8).toString("hex")}`;
}

/**
 * Every process that a command has started: its group, whatever carries its mark in the environment, and all their
 * descendants. The members outside the group are its strays.
 */
export class ProcessTree {
  readonly #root: number;
  readonly #mark: string;
  readonly #table: ProcessTable;
  /** Births by pid. Once found, a member stays one, even when it loses its parent. */
  #known = new Map<number, string>();

  constructor(root: number, mark: string, table: ProcessTable = systemTable(root)) {
    this.#root = root;
    this.#mark = mark;
    this.#table = table;
  }

  freeze(): void {
    send(-this.#root, "SIGSTOP");
    // A stray can fork until it is stopped, so look again. The bound is for one that we may not signal.
    const stopped = new Set<number>();
    for (let look = 0; look < 5; look++) {
      const fresh = this.#strays(this.#members()).filter((pid) => !stopped.has(pid));
      if (fresh.length === 0) return;
      for (const pid of fresh) {
        send(pid, "SIGSTOP");
        stopped.add(pid);
      }
    }
  }

  thaw(): void {
    // Children first, so that no parent wakes to find its child stopped.
    for (const pid of this.#strays(this.#members()).reverse()) send(pid, "SIGCONT");
    send(-this.#root, "SIGCONT");
  }

  /** Signals before it returns. Resolves once all are dead, or with the pids that could not be ended. */
  async end(): Promise<number[]> {
    // Hold the group still while looking: a parent that died first would take with it the only link to a stray.
    send(-this.#root, "SIGSTOP");
    this.#signal(this.#members(), "SIGTERM", "SIGCONT");
    const start = performance.now();
    for (let waited = 0; ; waited = performance.now() - start) {
      await sleep(Math.min(1 + waited / 4, 25));
      const members = this.#members();
      if (members.length === 0 || waited > GIVE_UP_MS) return members.map(({ pid }) => pid);
      if (waited > GRACE_MS) this.#signal(members, "SIGKILL");
    }
  }

  #signal(members: ProcessEntry[], ...signals: NodeJS.Signals[]): void {
    // The group is served whole before any stray, whose dying may take the processor from us.
    for (const pid of [-this.#root, ...this.#strays(members)]) for (const signal of signals) send(pid, signal);
  }

  #strays(members: ProcessEntry[]): number[] {
    return members.filter(({ group }) => group !== this.#root).map(({ pid }) => pid);
  }

  #members(): ProcessEntry[] {
    const table = this.#table();
    const children = new Map<number, ProcessEntry[]>();
    for (const entry of table) children.set(entry.parent, [...(children.get(entry.parent) ?? []), entry]);
    const members = new Set<ProcessEntry>();
    const admit = (isMember: (entry: ProcessEntry) => boolean): void => {
      for (const entry of table) if (!members.has(entry) && isMember(entry)) members.add(entry);
      for (const { pid } of members) for (const child of children.get(pid) ?? []) members.add(child);
    };
    admit(({ pid, group, birth }) => group === this.#root || this.#known.get(pid) === birth);
    // Only what is left needs its environment read.
    admit((entry) => entry.carries(this.#mark));
    this.#known = new Map([...members].map(({ pid, birth }) => [pid, birth]));
    return [...members];
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, or it is another user's, which `end` reports.
  }
}
