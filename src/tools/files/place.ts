import { readlink, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import type { Consent } from "../../protocol/tool.ts";

/** Where a path really leads. */
export interface Place {
  real: string;
  inside: boolean;
  /** Relative to the workspace if it is inside, and otherwise in full. */
  shown: string;
}

/** How the reach of a call that has no leave differs from the workspace. */
export interface Bounds {
  /** Real paths that may be read too: the room's command output, instructions and skills. */
  readable: string[];
  /** Posy's home. */
  home?: string;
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

/** Posy's own files hold keys and settings, so they stay private in a workspace around them, such as `~`. */
export async function isPrivate(real: string, workspace: string, { home }: Bounds): Promise<boolean> {
  if (home === undefined) return false;
  const [own, root] = await Promise.all([realPath(home, "."), realPath(workspace, ".")]);
  return isWithin(real, own) && !isWithin(root, own);
}

export async function isReadable(real: string, workspace: string, bounds: Bounds): Promise<boolean> {
  if (bounds.readable.some((folder) => isWithin(real, folder))) return true;
  const root = await realPath(workspace, ".");
  return isWithin(real, root) && !(await isPrivate(real, root, bounds));
}

export async function consentToRead(
  { real, inside }: Place,
  workspace: string,
  bounds: Bounds,
): Promise<Consent | undefined> {
  if (await isReadable(real, workspace, bounds)) return undefined;
  const where = inside ? "one of Posy's own files" : "outside the workspace";
  return {
    kind: "outside",
    reason: `reads ${real}, ${where}`,
    reasonInChinese: `要读${inside ? " Posy 自己的文件" : "工作区之外的"} ${real}`,
    grants: [`Read ${real}`],
  };
}
