import { readlink, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";

/** Where a path really leads. */
export interface Place {
  real: string;
  inside: boolean;
  /** Relative to the workspace if it is inside, and otherwise in full. */
  shown: string;
}

export async function locate(path: string, workspace: string): Promise<Place> {
  const [real, root] = await Promise.all([
    realPath(path.replace(/^~(?=\/|$)/, homedir), workspace),
    realPath(workspace, "."),
  ]);
  const inside = isWithin(real, root);
  return { real, inside, shown: inside ? relative(root, real) || "." : real };
}

/** Resolves symbolic links as the kernel would, also where the end of the path does not exist yet. */
export async function realPath(path: string, from: string): Promise<string> {
  // Not `join`, which would cancel `link/..` without following the link.
  const full = isAbsolute(path) ? path : `${isAbsolute(from) ? from : resolve(from)}/${path}`;
  try {
    return await realpath(full);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ELOOP") throw new Error(`${path} is a loop of symbolic links.`);
    if (code === "ENAMETOOLONG") throw new Error("The path is too long.");
    return followMissing(full, { links: 40 });
  }
}

async function followMissing(full: string, budget: { links: number }): Promise<string> {
  if (dirname(full) === full) return full;
  const parent = await followMissing(dirname(full), budget);
  const path = join(parent, basename(full));
  const target = await readlink(path).catch(() => undefined);
  if (target === undefined) return path;
  if (budget.links-- === 0) throw new Error(`${path} is a loop of symbolic links.`);
  return followMissing(isAbsolute(target) ? target : `${parent}/${target}`, budget);
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}
