import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import type { Consent } from "../../protocol/tool.ts";
import { isWithin, realPath } from "./place.ts";

/** How the reach of a call that has no leave differs from the workspace. All are real paths. */
export interface Bounds {
  /** These may be read too: the room's command output, instructions and skills. */
  readable: string[];
  /** Posy's home. */
  home?: string;
  userHome?: string;
}

export function userHomeOf(env: NodeJS.ProcessEnv): string {
  const path = env.HOME || homedir();
  return existsSync(path) ? realpathSync(path) : path;
}

/** The top of the git repository around a folder. The user's home is no project, even where git keeps its dotfiles. */
export function repositoryAround(folder: string, userHome: string | undefined): string | undefined {
  for (let at = folder; at !== userHome; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
    if (at === dirname(at)) break;
  }
  return undefined;
}

/**
 * Posy's home and the hidden entries of the user's, such as `.ssh` and `.bashrc`, hold keys and run programs.
 * So they stay private in a workspace around them.
 */
export async function isPrivate(real: string, workspace: string, { home, userHome }: Bounds): Promise<boolean> {
  const root = await realPath(workspace, ".");
  const [entry = ""] = userHome && isWithin(real, userHome) ? relative(userHome, real).split(sep) : [];
  const hidden = userHome && entry.startsWith(".") ? join(userHome, entry) : undefined;
  return [home, hidden].some((place) => place && isWithin(real, place) && !isWithin(root, place));
}

/** `deep` is for a reader that opens all the files below a folder. */
export async function consentToRead(
  real: string,
  workspace: string,
  bounds: Bounds,
  deep = false,
): Promise<Consent | undefined> {
  const asking = (what: string, inChinese: string): Consent => ({
    kind: "outside",
    reason: `reads ${real}, ${what}`,
    reasonInChinese: `要读${inChinese} ${real}`,
    grants: [`Read ${real}`],
  });
  if (bounds.readable.some((folder) => isWithin(real, folder))) return undefined;
  if (!isWithin(real, await realPath(workspace, "."))) return asking("outside the workspace", "工作区之外的");
  if (await isPrivate(real, workspace, bounds)) return asking("which is private", "私密的");
  const holdsPrivate = deep && [bounds.home, bounds.userHome].some((place) => place && isWithin(place, real));
  return holdsPrivate ? asking("and the private files in it", "含有私密文件的") : undefined;
}
