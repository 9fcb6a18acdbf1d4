import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { UserError } from "../protocol/errors.ts";

/** No hook or monitor runs, and nothing of the user's is signed, split or tidied on the side. */
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.quotePath=false",
  "core.safecrlf=false",
  "commit.gpgSign=false",
  "gc.auto=0",
  // A large repository's worktree is written on every core.
  "checkout.workers=0",
];

const IDENTITY = {
  GIT_AUTHOR_NAME: "Posy",
  GIT_AUTHOR_EMAIL: "posy@localhost",
  GIT_COMMITTER_NAME: "Posy",
  GIT_COMMITTER_EMAIL: "posy@localhost",
};

/** Variables that would point git at another repository than the folder's own. */
export const LOCATING_VARIABLES = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_COMMON_DIR",
  "GIT_OBJECT_DIRECTORY",
];

class GitError extends UserError {
  /** Git's exit status, or the system's reason for not starting it. */
  readonly code: number | string | null | undefined;

  constructor(message: string, code: GitError["code"]) {
    super(message);
    this.code = code;
  }
}

/** Git, in one folder. */
export class Git {
  readonly folder: string;
  readonly #env: NodeJS.ProcessEnv;

  private constructor(folder: string, env: NodeJS.ProcessEnv) {
    this.folder = folder;
    this.#env = env;
  }

  static in(folder: string, env: NodeJS.ProcessEnv): Git {
    const kept = Object.entries(env).filter(([name]) => !LOCATING_VARIABLES.includes(name));
    return new Git(folder, { ...Object.fromEntries(kept), ...IDENTITY, LC_ALL: "C" });
  }

  /** Has the check see the repository that this git would. */
  checkedBy(vet: Vet): Promise<void> {
    return vet(this.folder, this.#env);
  }

  with(env: NodeJS.ProcessEnv): Git {
    return new Git(this.folder, { ...this.#env, ...env });
  }

  run(...args: string[]): Promise<string> {
    const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
    return new Promise((resolve, reject) => {
      const options = { cwd: this.folder, env: this.#env, maxBuffer: 2 ** 26 };
      execFile("git", [...settings, ...args], options, (error, stdout, stderr) => {
        if (error) reject(new GitError(`git ${args[0]} failed: ${stderr.trim() || error.message}`, error.code));
        else resolve(stdout.replace(/\n$/, ""));
      }).stdin?.end();
    });
  }

  /** For a command whose exit status 1 means "no". */
  async ask(...args: string[]): Promise<string | undefined> {
    try {
      return await this.run(...args);
    } catch (error) {
      if (error instanceof GitError && error.code === 1) return undefined;
      throw error;
    }
  }

  /** The top of the checkout, if git keeps this folder. The user's home is no project, even where git keeps its dotfiles. */
  async root(): Promise<string | undefined> {
    const root = await this.run("rev-parse", "--show-toplevel").catch((error: GitError) =>
      error.code === "ENOENT" || /not a git repo|work tree/.test(error.message) ? undefined : Promise.reject(error),
    );
    if (root === undefined || root === (await realpath(this.#env.HOME ?? "").catch(() => undefined))) return undefined;
    const isBelow = (await this.run("rev-parse", "--show-prefix")) !== "";
    return isBelow && (await this.ask("check-ignore", "--quiet", ".")) !== undefined ? undefined : root;
  }

  /** Undefined if there is no such object. */
  resolve(name: string): Promise<string | undefined> {
    return this.ask("rev-parse", "--quiet", "--verify", name);
  }
}

/** Rejects if git must not read the files of the repository around a folder. */
export type Vet = (folder: string, env: NodeJS.ProcessEnv) => Promise<void>;
