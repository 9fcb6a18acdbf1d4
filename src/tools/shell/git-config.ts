import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";
import { repositoryAround } from "../files/bounds.ts";

/** Git runs these as it reads a file's content. No option turns them off, and skipping them could damage the file. */
const FILTER = /^(filter\..*\.(clean|smudge|process)|lfs\.(extension|customtransfer)\..*)$/;
/** In a partial clone, any command may fetch what it lacks. */
const PARTIAL = /^(extensions\.partialclone|remote\..*\.(promisor|partialclonefilter))$/;
const FETCHER =
  /^(core\.(sshcommand|gitproxy|askpass)|credential\.(.*\.)?helper|remote\..*\.(uploadpack|vcs)|protocol\.(.*\.)?allow)$/;
/** Git runs these as it shows a status, a diff or a log. */
const HELPER =
  /^(core\.(fsmonitor|pager|alternaterefscommand)|pager\..*|diff\.(external|.*\.(command|textconv))|merge\..*\.driver|gpg\.(.*\.)?program|hook\..*\.command)$/;
/** The one hook that a reading command runs. */
const HOOK = "hooks/post-index-change";
/** A switch, or what `git lfs install` writes or used to write. */
const HARMLESS =
  /^(|true|false|yes|no|on|off|0|1|cat|git-lfs ((clean|smudge( --skip)?)( --)? %f|filter-process( --skip)?))$/;
/** As `key=value`: the usual programs for signing and signing in, which are found on the user's own `PATH`. */
const USUAL =
  /^(gpg\.(openpgp\.)?program=gpg2?|credential\.([^=]*\.)?helper=(cache|store|osxkeychain|libsecret|manager(-core)?|!gh auth git-credential))$/;

const MAX_REPOSITORIES = 200;
const LIMITS = { timeout: 5000, killSignal: "SIGKILL", maxBuffer: 2 ** 28 } as const;

export interface GitHazard {
  /** The setting or the hook. */
  name: string;
  /** The top of the repository, which is what the user would trust. */
  repository: string;
}

/**
 * What a repository, or one of its submodules, would have git run for a command that only reads. A clone brings no such
 * thing, but an unpacked archive may. There is none where the user's own git configuration lists the repository under
 * `safe.directory`. `helpers: false` is for a caller whose options turn those off.
 */
export async function gitHazard(
  folder: string,
  env: NodeJS.ProcessEnv,
  { helpers = true } = {},
): Promise<GitHazard | undefined> {
  const repository = existsSync(folder) ? repositoryAround(await realpath(folder), undefined) : undefined;
  if (repository === undefined) return undefined;
  const name = await hazardIn(repository, env, helpers);
  return name === undefined || (await isTrusted(repository, env)) ? undefined : { name, repository };
}

type Git = (...args: string[]) => Promise<string>;

function gitIn(cwd: string, env: NodeJS.ProcessEnv): Git {
  return async (...args) => (await promisify(execFile)("git", args, { cwd, env, ...LIMITS })).stdout;
}

async function hazardIn(repository: string, env: NodeJS.ProcessEnv, helpers: boolean): Promise<string | undefined> {
  const tops = new Set([repository]);
  try {
    for (const top of tops) {
      const git = gitIn(top, env);
      const settings = settingsIn(await git("config", "--list", "--show-scope", "-z"));
      const name = programIn(settings, helpers) ?? (await placeFault(git, top, helpers));
      if (name) return name;

      const files = await git("-c", "core.fsmonitor=false", "ls-files", "--stage", "-z");
      for (const [, path = ""] of files.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g))
        if (path.includes("\uFFFD")) return "submodule";
        else if (existsSync(join(top, path, ".git"))) tops.add(await realpath(join(top, path)));
      if (tops.size > MAX_REPOSITORIES) return "submodule";
    }
    return undefined;
  } catch (error) {
    // With no git there is nothing to run. Any other failure leaves the configuration unknown.
    return Object(error).code === "ENOENT" ? undefined : "config";
  }
}

/** A trusted repository vouches for its worktrees. It is the one to ask, since any folder can claim to be one. */
async function isTrusted(repository: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const inNoRepository = gitIn("/", { ...env, GIT_DIR: "/dev/null" });
  const listed = await inNoRepository("config", "--path", "--get-all", "-z", "safe.directory").catch(() => "");
  for (const folder of listed.split("\0").filter((path) => isAbsolute(path) && existsSync(join(path, ".git")))) {
    if ((await realpath(folder)) === repository) return true;
    const worktrees = await gitIn(folder, env)("worktree", "list", "--porcelain").catch(() => "");
    if (worktrees.split("\n").includes(`worktree ${repository}`)) return true;
  }
  return false;
}

interface Setting {
  /** The repository's, and not the user's. */
  own: boolean;
  key: string;
  value: string;
}

function settingsIn(listing: string): Setting[] {
  return [...listing.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)].map(([, scope = "", key = "", value = ""]) => ({
    own: !["system", "global", "command"].includes(scope),
    key,
    value,
  }));
}

function programIn(settings: Setting[], helpers: boolean): string | undefined {
  const isPartial = settings.some(({ key }) => PARTIAL.test(key));
  const runs = (key: string): boolean =>
    FILTER.test(key) || (isPartial && FETCHER.test(key)) || (helpers && HELPER.test(key));
  const isHarmless = ({ key, value }: Setting): boolean =>
    HARMLESS.test(value) || (!value.includes("=") && USUAL.test(`${key}=${value}`));
  return settings.find((setting) => setting.own && runs(setting.key) && !isHarmless(setting))?.key;
}

/** `core.worktree` would have git read another folder's files as this one's. */
async function placeFault(git: Git, top: string, helpers: boolean): Promise<string | undefined> {
  if ((await git("rev-parse", "--show-toplevel")) !== `${top}\n`) return "core.worktree";
  const hook = helpers && (await git("rev-parse", "--git-path", HOOK)).slice(0, -1);
  return hook && existsSync(resolve(top, hook)) ? HOOK : undefined;
}
