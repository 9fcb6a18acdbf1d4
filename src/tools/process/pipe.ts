import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants, openSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export interface Pipe {
  reader: Socket;
  writerFd: number;
}

/**
 * What Node calls a pipe is a socket, and on Linux `echo >/dev/stderr` fails on a socket. This makes a true pipe.
 * Undefined where Node's will do, and where none can be made, as on a full disk.
 */
export async function openPipe(): Promise<Pipe | undefined> {
  if (process.platform !== "linux") return undefined;
  const path = join(tmpdir(), `posy-${randomUUID()}`);
  try {
    await promisify(execFile)("mkfifo", ["-m", "600", path], { env: { PATH: process.env.PATH } });
  } catch {
    return undefined;
  }
  try {
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { writerFd: openSync(path, constants.O_WRONLY), reader: new Socket({ fd, writable: false }) };
  } finally {
    unlinkSync(path);
  }
}
