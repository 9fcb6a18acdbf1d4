import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { until } from "../support/until.ts";

function orNothing(read: () => string): string {
  try {
    return read();
  } catch {
    // The process has ended, or is not ours.
    return "";
  }
}

const networkOf = (pid: number | string): string => orNothing(() => readlinkSync(`/proc/${pid}/ns/net`));
const fileOf = (pid: number, name: string): string => orNothing(() => readFileSync(`/proc/${pid}/${name}`, "utf8"));

/** All that was started with this throwaway HOME, daemons included. Only our own network namespace is looked at. */
export function processesOf(home: string): number[] {
  const ours = networkOf("self");
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && ours !== "" && networkOf(pid) === ours)
    .filter((pid) => fileOf(pid, "environ").split("\0").includes(`HOME=${home}`));
}

/** Resident memory, less that of the shell that holds the pane open. */
export function megabytesHeld(home: string): number {
  const own = processesOf(home).filter((pid) => !fileOf(pid, "cmdline").includes("echo waiting"));
  return own.reduce((sum, pid) => sum + Number(/VmRSS:\s*(\d+)/.exec(fileOf(pid, "status"))?.[1] ?? 0), 0) / 1024;
}

/** `kill -9`, to each by its id. */
export async function killAll(home: string): Promise<void> {
  const noneLeft = (): boolean => {
    const pids = processesOf(home);
    for (const pid of pids) orNothing(() => String(process.kill(pid, "SIGKILL")));
    return pids.length === 0;
  };
  await until(noneLeft, "the processes to end", 30_000);
}
