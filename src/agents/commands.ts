import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { type ProcessEntry, type ProcessTable, systemTable } from "../tools/process/table.ts";
import { ProcessTree } from "../tools/process/tree.ts";

/** What became of the processes of commands that were to end. */
export interface Ended {
  found: boolean;
  survivors: number[];
}

const keyOf = ({ pid, birth }: ProcessEntry): string => `${pid}@${birth}`;

/**
 * Tells the processes of an agent's commands from the agent's own, such as its MCP servers. No protocol names them, so
 * a process is taken for a command's only if the agent started it in this turn and something else points to it too.
 */
export class CommandProcesses {
  readonly #table: ProcessTable;
  readonly #agent: number;
  readonly #mark: string;
  readonly #variable: string | undefined;
  /** Older than the turn, or left by a command that has finished. */
  #spared = new Set<string>();
  readonly #jobs = new Map<string, ProcessEntry[]>();

  constructor(agent: { pid: number; mark: string }, commandVariable?: string) {
    this.#table = systemTable(agent.pid);
    this.#agent = agent.pid;
    this.#mark = `${agent.mark}=1`;
    this.#variable = commandVariable;
  }

  beginTurn(): void {
    this.#spared = new Set(this.#table().map(keyOf));
  }

  /** A finished command's daemon is left alone. */
  spareDaemons(): void {
    for (const daemon of this.#look().orphans) this.#spared.add(keyOf(daemon));
  }

  /** The processes of these running commands, orphans included, and of any that the agent has yet to tell of. */
  of(commands: string[]): ProcessEntry[] {
    if (commands.length === 0 && !this.#variable) return [];
    const { table, fresh, orphans } = this.#look();
    const named = commands.flatMap((command) => running(command, fresh));
    return withOffspring([...named, ...orphans, ...this.#flagged(fresh)], table);
  }

  /** Sets a command's processes apart as a job. False if none can be found. */
  keep(id: string, command: string): boolean {
    const { table, fresh } = this.#look();
    const named = running(command, fresh);
    const found = withOffspring(named.length > 0 ? named : this.#flagged(fresh), table);
    if (found.length > 0) this.#jobs.set(id, found);
    return found.length > 0;
  }

  /** What is left of a job. It is forgotten once nothing is. */
  ofJob(id: string): ProcessEntry[] {
    const left = withOffspring(this.#jobs.get(id) ?? [], this.#table());
    if (left.length > 0) this.#jobs.set(id, left);
    else this.#jobs.delete(id);
    return left;
  }

  /** Ends them and their offspring, politely and then by force. Resolves with the pids that could not be ended. */
  async end(processes: ProcessEntry[]): Promise<number[]> {
    const living = withOffspring(processes, this.#table());
    if (!living[0]) return [];
    const doomed = new Set(living.map(keyOf));
    const table: ProcessTable = () => this.#table().map((one) => ({ ...one, carries: () => doomed.has(keyOf(one)) }));
    return new ProcessTree(living[0].pid, this.#mark, table).end();
  }

  #flagged(fresh: ProcessEntry[]): ProcessEntry[] {
    return fresh.filter((one) => this.#variable && one.carries(`${this.#variable}=`));
  }

  #look(): Record<"table" | "fresh" | "orphans", ProcessEntry[]> {
    const table = this.#table();
    const ours = table.filter((one) => one.carries(this.#mark));
    const attached = new Set(withOffspring(ours, table).map(({ pid }) => pid));
    const isOrphan = ({ pid, parent }: ProcessEntry): boolean => pid !== this.#agent && !attached.has(parent);
    const daemons = ours.filter((one) => isOrphan(one) && this.#spared.has(keyOf(one)));
    const others = new Set(withOffspring([...daemons, ...[...this.#jobs.values()].flat()], table));
    const fresh = ours.filter((one) => !this.#spared.has(keyOf(one)) && !others.has(one));
    return { table, fresh, orphans: fresh.filter(isOrphan) };
  }
}

/** Those of `roots` that still live, their children, and the groups that they lead. */
function withOffspring(roots: ProcessEntry[], table: ProcessEntry[]): ProcessEntry[] {
  const keys = new Set(roots.map(keyOf));
  const found = new Set(table.filter((one) => keys.has(keyOf(one))));
  for (const { pid } of found) for (const one of table) if (one.parent === pid || one.group === pid) found.add(one);
  return [...found];
}

/** The shell that was given this command, or else the program that the shell has turned into. */
function running(command: string, candidates: ProcessEntry[]): ProcessEntry[] {
  const words = wordsOf(command);
  const lines = candidates.map((one) => ({ one, line: wordsOf(commandLineOf(one.pid)) }));
  const shells = lines.filter(({ line }) => ` ${line.join(" ")} `.includes(` ${words.join(" ")} `));
  const programs = lines.filter(
    // The first word may be an interpreter.
    ({ line: [first = "", second = first] }) => words.includes(second) && (words.includes(first) || second[0] !== "-"),
  );
  return words.length === 0 ? [] : (shells.length > 0 ? shells : programs).map(({ one }) => one);
}

/** Without quotes and folders, which change on the way from the agent to the process. */
function wordsOf(line: string): string[] {
  return (line.match(/[\p{L}\p{N}_./-]+/gu) ?? []).map((word) => basename(word));
}

function commandLineOf(pid: number): string {
  if (process.platform !== "linux") {
    return spawnSync("/bin/ps", ["-ww", "-o", "command=", "-p", `${pid}`], { encoding: "utf8" }).stdout ?? "";
  }
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return ""; // it has just ended
  }
}
