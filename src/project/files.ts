import { randomBytes } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { mkdir, realpath, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, UserError } from "../protocol/errors.ts";
import { repositoryAround, userHomeOf } from "../tools/files/bounds.ts";
import { decoderFor } from "../tools/files/encoding.ts";

const MAX_BYTES = 2 ** 20;

/** A small file that a user wrote, without its byte-order mark. Undefined when there is none. */
export function readUserFile(path: string): string | undefined {
  try {
    const stats = statSync(path);
    // Reading a pipe or a device would never end.
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_BYTES) throw new Error("it is over 1 MB");
    const bytes = readFileSync(path);
    return decoderFor(bytes).decode(bytes);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}

/** Says where a file had bytes that could not be read, if it had any. */
export function encodingFault(path: string, text: string): string | undefined {
  const line = text.split("\n").findIndex((each) => each.includes("\uFFFD")) + 1;
  return line === 0 ? undefined : `${path}, line ${line}: this is not UTF-8. Save the file as UTF-8.`;
}

/** Wholly old or wholly new, and for its owner alone. A link, as into a repository of dotfiles, stays a link. */
export async function writeUserFile(path: string, text: string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${randomBytes(4).toString("hex")}.tmp`;
  try {
    await mkdir(dirname(target), { recursive: true, mode: 0o700 });
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new UserError(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}

/** Where the user's and the project's files are looked for. */
export interface Whereabouts {
  /** Posy's home. */
  home: string;
  workspace: string;
  env: NodeJS.ProcessEnv;
}

/** The folders from the top of the workspace's git repository down to the workspace. Outside git, the workspace. */
export function projectFolders({ workspace, env }: Whereabouts): string[] {
  const top = repositoryAround(workspace, userHomeOf(env)) ?? workspace;
  const upFrom = (folder: string): string[] => (folder === top ? [top] : [...upFrom(dirname(folder)), folder]);
  return upFrom(workspace);
}
