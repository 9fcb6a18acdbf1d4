import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import type { Place } from "./place.ts";

/** Undefined if nothing is there. */
export async function statOf({ real, shown }: Place): Promise<Stats | undefined> {
  try {
    return await stat(real);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return undefined;
    throw code === "ENOTDIR" ? new Error(`${shown} cannot exist: one of its folders is a file.`) : error;
  }
}

/** Differs once a file has been written. */
export function stampOf(stats: Stats | undefined): string | undefined {
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}

/** Refuses all but a regular file, before anything opens it: opening a pipe or a device can block for ever. */
export function requireRegular(stats: Stats | undefined, { shown }: Place): asserts stats is Stats {
  if (!stats) throw new Error(`${shown} does not exist.`);
  if (stats.isDirectory()) throw new Error(`${shown} is a folder. To list it, use search with its path.`);
  if (!stats.isFile()) throw new Error(`${shown} is a pipe, socket or device, not a regular file.`);
}
