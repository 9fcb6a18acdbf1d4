import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** When it began, in the system's own terms. With the pid, this names one process for good. */
  birth: string;
  /** Whether its environment holds this text. */
  carries(mark: string): boolean;
}

/** Lists the living processes. It is synchronous, so that a stop needs no turn of the event loop. */
export type ProcessTable = () => ProcessEntry[];

function readProc(path: string): string {
  try {
    // Only for this encoding does Node read a file in one native call, which takes half the time.
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return ""; // gone, hidden, or another user's
  }
}

/** The fields of /proc/PID/stat that follow the name. Only an empty one if the process is gone. */
function statOf(pid: number): string[] {
  const line = readProc(`${pid}/stat`);
  return line.slice(line.lastIndexOf(")") + 2).split(" ", 20);
}

/** Far fewer than it takes the system's pids to come full circle. */
const FEW_FORKS = 10_000;

function forksSinceBoot(): number {
  return Number(/^processes (\d+)/m.exec(readProc("stat"))?.[1]);
}

/** The pids that may descend from `root`. They are given out in rising order, until they wrap around. */
function pidsSince(root: number, forksThen: number): number[] {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  const latest = Number(readProc("sys/kernel/ns_last_pid"));
  const isInOrder = latest >= root && forksSinceBoot() - forksThen < FEW_FORKS;
  return isInOrder ? pids.filter((pid) => pid >= root && pid <= latest) : pids;
}

/** Linux. Leaves out what is older than `root`, which cannot descend from it. */
function procTable(root: number): ProcessTable {
  const since = Number(statOf(root)[19] ?? 0);
  const forksThen = forksSinceBoot();
  return () =>
    pidsSince(root, forksThen).flatMap((pid) => {
      const { 0: state, 1: parent, 2: group, 17: threads, 19: birth } = statOf(pid);
      if (birth === undefined || Number(birth) < since) return [];
      // A zombie is dead, unless only its first thread has left.
      if ((state === "Z" || state === "X") && Number(threads) <= 1) return [];
      const carries = (mark: string): boolean => readProc(`${pid}/environ`).includes(mark);
      return [{ pid, parent: Number(parent), group: Number(group), birth, carries }];
    });
}

/** The option that makes `ps` print each environment after the command. */
export const PS_ENVIRONMENT = process.platform === "darwin" ? "-E" : "e";

/** macOS, and any other system with no /proc. */
export function psTable(): ProcessTable {
  return () => {
    const options = ["-A", "-ww", PS_ENVIRONMENT, "-o", "pid=,ppid=,pgid=,state=,lstart=,command="];
    const { stdout } = spawnSync("/bin/ps", options, { encoding: "latin1", maxBuffer: 2 ** 28, env: { LC_ALL: "C" } });
    return [...(stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)$/gm)].map(
      ([, pid, parent, group, birth = "", command = ""]) => ({
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        birth,
        carries: (mark) => command.includes(mark),
      }),
    );
  };
}

export const systemTable = process.platform === "linux" ? procTable : psTable;
