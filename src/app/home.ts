import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { UserError } from "../protocol/errors.ts";

const ROOM_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u;

/** Holds all settings and rooms. */
export function posyHome(env: NodeJS.ProcessEnv): string {
  return resolve(env.POSY_HOME || join(homedir(), ".posy"));
}

/** A home may lie in a repository, where `git add -A`, `/diff` and a worktree would take in its keys and rooms. */
export async function hideFromGit(home: string): Promise<void> {
  const lines = ["/*", "!/settings.json", "!/AGENTS.md", "!/skills/", ""];
  await writeFile(join(home, ".gitignore"), lines.join("\n"), { flag: "wx", mode: 0o600 }).catch(() => {});
}

export function roomDir(home: string, name: string): string {
  if (!ROOM_NAME.test(name)) {
    throw new UserError(
      `${JSON.stringify(name)} cannot name a room. Use up to 64 letters, digits, "_", "-" and ".", starting with a letter or a digit.`,
    );
  }
  return join(home, "rooms", name.normalize());
}

export function newRoomName(workspace: string): string {
  const project =
    basename(workspace)
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 32) ?? "room";
  return `${project}-${new Date().toISOString().slice(0, 10)}-${randomBytes(3).toString("hex")}`;
}
