import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../protocol/errors.ts";

const READ_WRITE = constants.O_RDWR | constants.O_CREAT;
/** From macOS's <fcntl.h>: takes flock(2) as part of opening. Node passes it through but does not name it. */
const O_EXLOCK = 0x20;
const OWNER_ONLY = 0o600;

/** A holder that was just killed keeps its files until the kernel has torn it down. */
const ATTEMPTS = 6;
const PAUSE_MS = 50;

/**
 * Opens or creates a file under an exclusive flock(2). Undefined when someone else holds it.
 *
 * The lock belongs to the descriptor, so it ends when that is closed or the process dies: there is no pid to reuse
 * and nothing stale to clean up. Node opens files close-on-exec, so children do not inherit it.
 */
export async function openLocked(path: string): Promise<number | undefined> {
  const tryOpen = process.platform === "darwin" ? tryOpenOnMac : tryOpenOnLinux;
  for (let attempt = 1; ; attempt++) {
    const fd = await tryOpen(path);
    if (fd !== undefined || attempt === ATTEMPTS) return fd;
    await sleep(PAUSE_MS);
  }
}

function tryOpenOnMac(path: string): number | undefined {
  try {
    return openSync(path, READ_WRITE | O_EXLOCK | constants.O_NONBLOCK, OWNER_ONLY);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
    throw error;
  }
}

/** Node has no flock, so flock(1) is lent the descriptor. The lock stays on it after that program has left. */
async function tryOpenOnLinux(path: string): Promise<number | undefined> {
  const fd = openSync(path, READ_WRITE, OWNER_ONLY);
  const child = spawn("flock", ["-n", "3"], {
    stdio: ["ignore", "ignore", "pipe", fd],
    env: { PATH: ["/usr/bin", "/bin", process.env.PATH].filter(Boolean).join(":") },
  });
  let stderr = "";
  child.stderr?.on("data", (data) => {
    stderr += data;
  });
  const [status, error] = await once(child, "close").then(
    ([code]) => [code],
    (failure) => [undefined, failure],
  );
  if (status === 0) return fd;
  closeSync(fd);
  if (status === 1 && stderr === "") return undefined;
  throw new UserError(
    `Cannot lock ${path}: ${error?.message ?? stderr.trim()}. ` +
      "Posy needs the flock command (from util-linux or BusyBox), and a POSY_HOME on a file system that has locks.",
  );
}
