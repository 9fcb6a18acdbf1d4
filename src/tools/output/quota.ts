import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";

export interface FolderLimits {
  bytes: number;
  files: number;
}

/** Keeps a folder within its limits by removing the oldest files. The folder is listed once. */
export class Quota {
  readonly #limits: FolderLimits;
  /** By path, oldest first. */
  readonly #sizes: Promise<Map<string, number>>;

  /** A file that is still being written counts only once it is admitted. */
  constructor(dir: string, limits: FolderLimits, isOpen: (path: string) => boolean = () => false) {
    this.#limits = limits;
    this.#sizes = sizesIn(dir, isOpen);
  }

  /** Counts a file as the newest, and makes room for it. */
  async admit(newest: string, size: number): Promise<void> {
    const sizes = await this.#sizes;
    sizes.delete(newest);
    sizes.set(newest, size);
    let total = [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
    const doomed: string[] = [];
    for (const [path, bytes] of sizes) {
      if (path === newest || (total <= this.#limits.bytes && sizes.size <= this.#limits.files)) break;
      sizes.delete(path);
      total -= bytes;
      doomed.push(path);
    }
    await Promise.allSettled(doomed.map((path) => rm(path)));
  }
}

async function sizesIn(dir: string, isOpen: (path: string) => boolean): Promise<Map<string, number>> {
  const names = await readdir(dir).catch(() => []);
  const paths = names.map((name) => join(dir, name)).filter((path) => !isOpen(path));
  const files = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ size, mtimeMs }) => [{ path, size, mtimeMs }],
        () => [],
      ),
    ),
  );
  return new Map(
    files
      .flat()
      .sort((a, b) => a.mtimeMs - b.mtimeMs)
      .map(({ path, size }) => [path, size]),
  );
}
