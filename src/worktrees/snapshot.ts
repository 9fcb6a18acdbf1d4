import { copyFile, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Git } from "./git.ts";

/**
 * Stores a checkout's files as they are now, untracked ones too, and returns the tree. It works on a copy of the index.
 * `lenient` leaves out what git cannot add, such as an unreadable file.
 */
export function snapshot(git: Git, scratchDir: string, { lenient }: { lenient: boolean }): Promise<string> {
  return onCopyOfIndex(git, scratchDir, async (onCopy) => {
    await (lenient ? onCopy.ask("add", "--all", "--ignore-errors") : onCopy.run("add", "--all"));
    return onCopy.run("write-tree");
  });
}

export async function onCopyOfIndex(git: Git, scratchDir: string, use: (git: Git) => Promise<string>): Promise<string> {
  const scratch = await mkdtemp(join(scratchDir, ".index-"));
  try {
    const copy = join(scratch, "index");
    const index = resolve(git.folder, await git.run("rev-parse", "--git-path", "index"));
    const stats = await stat(index).catch(() => undefined);
    if (stats) {
      await copyFile(index, copy);
      // Git rereads files that are as new as the index, so a newer copy could hide a change.
      await utimes(copy, stats.atime, Math.floor(stats.mtimeMs / 1000));
    }
    return await use(git.with({ GIT_INDEX_FILE: copy }));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** A commit of the tree on top of `parent`, or `parent` itself if that has the same files. */
export async function commit(git: Git, tree: string, parent: string | undefined, message: string): Promise<string> {
  if (parent && tree === (await git.resolve(`${parent}^{tree}`))) return parent;
  return git.run("commit-tree", tree, ...(parent ? ["-p", parent] : []), "-m", message);
}
