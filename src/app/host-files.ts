import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A server that runs on this machine. Nothing here opens a room: that token is never written down. */
export interface Host {
  pid: number;
  origin: string;
  /** The one room that `/web` shares. */
  room?: string;
}

const OWNER_ONLY = { file: 0o600, folder: 0o700 };

export function noticeTokenPath(home: string): string {
  return join(home, "notice-token");
}

export function readNoticeToken(home: string): string | undefined {
  try {
    return readFileSync(noticeTokenPath(home), "utf8").trim() || undefined;
  } catch {
    return undefined;
  }
}

/** It outlasts the server, so that a CI job's secret does not go stale. */
export function keepNoticeToken(home: string, token: string): string {
  mkdirSync(home, { recursive: true, mode: OWNER_ONLY.folder });
  writeFileSync(noticeTokenPath(home), `${token}\n`, { mode: OWNER_ONLY.file });
  return token;
}

/** Lets `posy notify` find this server. Returns the function that takes the entry back. */
export function announceHost(home: string, origin: string, room?: string): () => void {
  const path = join(home, "hosts", `${process.pid}-${new URL(origin).port}.json`);
  const withdraw = (): void => {
    process.off("exit", withdraw);
    rmSync(path, { force: true });
  };
  mkdirSync(join(home, "hosts"), { recursive: true, mode: OWNER_ONLY.folder });
  writeFileSync(path, JSON.stringify({ pid: process.pid, origin, room } satisfies Host), { mode: OWNER_ONLY.file });
  process.once("exit", withdraw);
  return withdraw;
}

export function runningHosts(home: string): Host[] {
  const folder = join(home, "hosts");
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY.folder });
  return readdirSync(folder).flatMap((name) => {
    try {
      const host: Host = JSON.parse(readFileSync(join(folder, name), "utf8"));
      // A server that was killed leaves its entry, and its port may be another program's by now.
      process.kill(host.pid, 0);
      return [host];
    } catch {
      return [];
    }
  });
}
