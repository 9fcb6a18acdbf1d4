import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { promisify } from "node:util";
import type { Consent } from "../../protocol/tool.ts";
import { type Bounds, consentToRead } from "../files/bounds.ts";
import { isWithin, realPath } from "../files/place.ts";
import type { Arg, SimpleCommand } from "./parse.ts";

export interface Site {
  workspace: string;
  bounds: Bounds;
  env: NodeJS.ProcessEnv;
}

const MAX_FOLDERS = 8;
const EXPANSION_LIMITS = { timeout: 1000, killSignal: "SIGKILL", maxBuffer: 2 ** 17 } as const;
const STANDARD_DEVICE = /^\/dev\/(null|stdin|stdout|stderr)$/;

/** The file system as a script meets it: which folders it may be in by now, and where its words lead from there. */
export class Surroundings {
  /** As the shell spells them, links unresolved. Undefined once a `cd` could not be followed. */
  folders: string[] | undefined;
  readonly #site: Site;

  constructor(site: Site) {
    this.#site = site;
    this.folders = [resolve(site.workspace)];
  }

  get env(): NodeJS.ProcessEnv {
    return this.#site.env;
  }

  /** The words as the program will get them, or undefined if that cannot be known. */
  async expand(args: readonly Arg[], folder: string): Promise<string[] | undefined> {
    if (args.some(({ form }) => form === "dynamic")) return undefined;
    if (args.every(({ form }) => form === "plain")) return args.map(({ value }) => value);
    // Only bash knows just what its patterns match. It gets plain words as data, and patterns hold nothing that runs.
    const list = args.map(({ form, text }, at) => (form === "plain" ? `"\${${at + 1}}"` : text));
    const { PATH, HOME, LANG, LC_ALL } = this.#site.env;
    return promisify(execFile)(
      "bash",
      ["--norc", "-c", `printf '%s\\0' ${list.join(" ")}`, "bash", ...args.map(({ value }) => value)],
      { cwd: folder, env: { PATH, HOME, LANG, LC_ALL }, ...EXPANSION_LIMITS },
    ).then(
      // A name that is not UTF-8 could not be looked up again.
      ({ stdout }) => (stdout.includes("\uFFFD") ? undefined : stdout.split("\0").slice(0, -1)),
      () => undefined,
    );
  }

  /** Why the first of these paths that needs leave does. With `existing`, those that lead nowhere are let pass. */
  async firstOutside(
    paths: readonly string[],
    folder: string,
    { existing = false, deep = false } = {},
  ): Promise<Consent | undefined> {
    const { workspace, bounds } = this.#site;
    for (const path of new Set(paths)) {
      if (STANDARD_DEVICE.test(path)) continue;
      // What is too long for a path, or a loop, opens nothing.
      const real = await realPath(path, folder).catch(() => undefined);
      const consent = real && (!existing || existsSync(real)) && (await consentToRead(real, workspace, bounds, deep));
      if (consent) return consent;
    }
    return undefined;
  }

  /** The entries of those paths that are folders. */
  async entriesOf(paths: readonly string[], folder: string): Promise<string[]> {
    const lists = paths.map(async (path) => {
      const names = await realPath(path, folder)
        .then((real) => readdir(real))
        .catch(() => []);
      return names.map((name) => `${path}/${name}`);
    });
    return (await Promise.all(lists)).flat();
  }

  /** Git takes a folder with a HEAD file for a repository, and runs the programs that its `config` names. */
  async mayBeBareRepository(folder: string): Promise<boolean> {
    for (let at = await realPath(folder, "."); at !== dirname(at); at = dirname(at)) {
      if (existsSync(join(at, ".git"))) return false;
      if (existsSync(join(at, "HEAD"))) return true;
    }
    return false;
  }

  /** Takes note of a command that may move the shell. */
  async follow({ words, runs }: SimpleCommand): Promise<void> {
    const [program, ...args] = words;
    if (!this.folders || !/^(cd|pushd|popd)$/.test(program?.value ?? "")) return;
    const followable = program?.value === "cd" && runs !== "repeatedly";
    const reached = new Set<string>();
    for (const folder of this.folders) {
      const target = followable ? await this.#targetOf(args, folder) : undefined;
      if (target === undefined || reached.size > MAX_FOLDERS) {
        this.folders = undefined;
        return;
      }
      const stats = await stat(target).catch(() => undefined);
      if (runs !== "surely" || !stats?.isDirectory() || (stats.mode & 0o100) === 0) reached.add(folder);
      reached.add(target);
    }
    this.folders = [...reached];
  }

  async #targetOf(args: readonly Arg[], folder: string): Promise<string | undefined> {
    const [path, ...more] = (await this.expand(args, folder)) ?? [];
    if (!path || path.startsWith("-") || more.length > 0) return undefined;
    // `cd link/..` may go either way.
    const [logical, physical] = await Promise.all([realPath(resolve(folder, path), "."), realPath(path, folder)]);
    return logical === physical ? resolve(folder, path) : undefined;
  }

  /** Worktrees are kept in Posy's home. */
  async isWorktree(): Promise<boolean> {
    const { workspace, bounds } = this.#site;
    return bounds.home !== undefined && isWithin(await realPath(workspace, "."), join(bounds.home, "rooms"));
  }

  /** How a grant names the folder: nothing for the workspace itself. */
  async suffixFor(folder: string): Promise<string> {
    const [workspace, real] = await Promise.all([realPath(this.#site.workspace, "."), realPath(folder, ".")]);
    return real === workspace ? "" : ` (in ${isWithin(real, workspace) ? relative(workspace, real) : real})`;
  }
}
