import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, writeFile } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import type { Worktree, WorktreeResult, Worktrees } from "../protocol/ports.ts";
import { Git, type Vet } from "./git.ts";
import { mergedRef, mergeScript, quoted } from "./merge-script.ts";
import { commit, snapshot } from "./snapshot.ts";

export interface WorktreeOptions {
  workspace: string;
  /** A private folder outside the repository. */
  dir: string;
  room: string;
  env: NodeJS.ProcessEnv;
  vet: Vet;
}

export function createWorktrees(options: WorktreeOptions): Worktrees {
  // One at a time: git trips over a worktree that another git is still making.
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  }
  return {
    fork: (executor) => inTurn(() => fork(executor, options)),
    collect: (worktree) => inTurn(() => collect(worktree, options)),
  };
}

/** Always takes a new folder and a new branch, so whatever an earlier or a crashed fork left stays as it is. */
async function fork(
  executor: string,
  { workspace, dir, room, env, vet }: WorktreeOptions,
): Promise<Worktree | undefined> {
  const inWorkspace = Git.in(workspace, env);
  const root = await inWorkspace.root();
  if (root === undefined) return undefined;
  await inWorkspace.checkedBy(vet);
  const subfolder = await inWorkspace.run("rev-parse", "--show-prefix");

  const git = Git.in(root, env);
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const tree = await snapshot(git, dir, { lenient: true });
  const base = await commit(git, tree, await git.resolve("HEAD"), `Uncommitted changes when ${executor} began`);
  const branch = await freeBranch(git, `posy-${slug(room)}-${slug(executor)}`);
  const folder = await mkdtemp(join(dir, `${slug(executor)}-`));
  await git.run("worktree", "add", "--quiet", "-b", branch, folder, base);
  const path = resolve(folder, subfolder);
  await mkdir(path, { recursive: true });
  return { path, branch, base };
}

async function collect(worktree: Worktree, options: WorktreeOptions): Promise<WorktreeResult | undefined> {
  const { branch, base } = worktree;
  const root = await Git.in(options.workspace, options.env).run("rev-parse", "--show-toplevel");
  const git = Git.in(root, options.env);
  const work = await saveWork(git, worktree, options);
  const merged = (await git.resolve(mergedRef(branch))) ?? base;
  const summary = await git.run("diff-tree", "-r", "--find-renames", "--stat=100", "--stat-count=50", merged, work);
  if (summary === "") return undefined;

  const script = join(options.dir, `merge-${branch}.sh`);
  await writeFile(`${script}.new`, mergeScript({ root, branch, base, work }), { mode: 0o600 });
  await rename(`${script}.new`, script);
  return { summary, merge: `sh ${quoted(script)}` };
}

/** Commits the worktree's files on its branch, wherever the executor has left HEAD, and returns the commit. */
async function saveWork(git: Git, { path, branch, base }: Worktree, { dir, env }: WorktreeOptions): Promise<string> {
  const ref = `refs/heads/${branch}`;
  const tip = await git.resolve(ref);
  const folder = join(dir, relative(dir, path).split(sep)[0] ?? "");
  if (!existsSync(join(folder, ".git"))) return tip ?? base;

  const inWorktree = Git.in(folder, env);
  const work = await commit(git, await snapshot(inWorktree, dir, { lenient: false }), tip ?? base, `Work on ${branch}`);
  if (work === tip) return work;
  await git.run("update-ref", ref, work, tip ?? "");
  // Only so that `git status` there reads true. A lock that a killed command left may prevent it.
  await inWorktree.run("reset", "--quiet", "--", ".").catch(() => {});
  return work;
}

async function freeBranch(git: Git, name: string): Promise<string> {
  for (let number = 1; ; number++) {
    const branch = number === 1 ? name : `${name}-${number}`;
    const ref = `refs/heads/${branch}`;
    const lock = resolve(git.folder, await git.run("rev-parse", "--git-path", `${ref}.lock`));
    if (!existsSync(lock) && !(await git.resolve(ref)) && !(await git.resolve(mergedRef(branch)))) return branch;
  }
}

function slug(name: string): string {
  return [...name.replace(/[^\p{L}\p{N}_]+/gu, "-")].slice(0, 24).join("");
}
