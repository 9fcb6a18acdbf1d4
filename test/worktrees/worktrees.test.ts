import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { vetRepository } from "../../src/app/changes.ts";
import { createWorktrees } from "../../src/worktrees/index.ts";

const COMMIT = "git -c user.name=u -c user.email=u@example.com commit -qm work";
const COMMITTED = `git init -q; seq 9 > a; echo b > b; echo ignored > .gitignore; git add -A; ${COMMIT}`;

/** A repository with no git identity, made by `setup`. */
function repository(setup = COMMITTED, subfolder = "") {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "posy-worktrees-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const repo = join(root, "the user's repo");
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1", GIT_CEILING_DIRECTORIES: root };
  const sh = (command: string, cwd = repo) => execSync(command, { cwd, env, encoding: "utf8", stdio: "pipe" });
  mkdirSync(repo);
  sh(setup);
  const workspace = join(repo, subfolder);
  const worktrees = createWorktrees({
    workspace,
    dir: join(root, "Posy's trees"),
    room: "my room",
    env,
    vet: vetRepository,
  });
  return {
    repo,
    sh,
    worktrees,
    get: (name: string, folder = repo) => readFileSync(join(folder, name), "utf8"),
    fork: async (name = "alice") => (await worktrees.fork(name)) ?? expect.unreachable("no worktree"),
    async merge(worktree) {
      const { merge } = (await worktrees.collect(worktree)) ?? expect.unreachable("nothing to merge");
      return spawnSync("sh", ["-c", merge], { cwd: workspace, env, encoding: "utf8" });
    },
  };
}

const change = (from: string, to: string) => `sed 's/^${from}$/${to}/' a > a.new && mv a.new a`;
const DIRTY = `${change("1", "staged")}; git add a; ${change("2", "unstaged")}; echo new > untracked; rm b; echo x > ignored`;

test("a fork holds the uncommitted changes, and leaves the user's index, files and HEAD alone", async () => {
  const r = repository(`${COMMITTED}; ${DIRTY}`);
  const state = () => r.sh("cksum .git/index; git rev-parse HEAD; git --no-optional-locks status --short; cat a");
  const before = state();
  const worktree = await r.fork();
  expect(state()).toBe(before);
  expect(r.sh("ls; cat a", worktree.path)).toBe(`a\nuntracked\n${r.get("a")}`);
  expect(await r.worktrees.collect(worktree)).toBeUndefined();
});

test("the merge works in a workspace that is still dirty and has moved on, and again after a second task", async () => {
  const r = repository(`${COMMITTED}; ${DIRTY}`);
  const worktree = await r.fork("小明");
  r.sh(`${change("5", "first")}; echo more >> untracked; printf '\\0\\1' > 图.bin; chmod +x 图.bin`, worktree.path);
  r.sh(change("7", "mine"));
  const index = r.sh("cksum .git/index");
  expect((await r.worktrees.collect(worktree))?.summary).toMatch(/图\.bin.*3 files changed/s);
  expect(await r.merge(worktree)).toMatchObject({ status: 0 });
  expect(r.sh("test -x 图.bin && cat a untracked 图.bin")).toBe(
    "staged\nunstaged\n3\n4\nfirst\n6\nmine\n8\n9\nnew\nmore\n\0\x01",
  );
  expect(await r.worktrees.collect(worktree)).toBeUndefined();

  r.sh(`${change("first", "second")}; mv untracked moved`, worktree.path);
  expect(await r.merge(worktree)).toMatchObject({ status: 0 });
  expect(r.sh("cat a moved")).toBe("staged\nunstaged\n3\n4\nsecond\n6\nmine\n8\n9\nnew\nmore\n");
  expect([existsSync(join(r.repo, "untracked")), r.sh("cksum .git/index")]).toEqual([false, index]);
});

test("one merge brings in two tasks, and running it again undoes nothing", async () => {
  const r = repository();
  const worktree = await r.fork();
  r.sh("echo 1 > one", worktree.path);
  const first = await r.worktrees.collect(worktree);
  r.sh(`git checkout -qb elsewhere; echo 2 > two; git add two; ${COMMIT}`, worktree.path);
  await r.merge(worktree);
  r.sh(`echo mine > one; ${first?.merge}`);
  expect(r.sh("cat one two")).toBe("mine\n2\n");
});

test("a conflict keeps both sides, also in a file that the user's git ignores", async () => {
  const r = repository();
  const worktree = await r.fork();
  r.sh(`${change("5", "theirs")}; echo theirs > ignored; git add -f ignored`, worktree.path);
  r.sh(`${change("5", "mine")}; echo mine > ignored`);
  expect(await r.merge(worktree)).toMatchObject({ status: 1, stdout: expect.stringContaining("CONFLICT") });
  for (const file of ["a", "ignored"]) expect(r.get(file)).toContain("<<<<<<< workspace\nmine\n=======\ntheirs\n");
});

test("works before the first commit, in a subfolder", async () => {
  const r = repository("git init -q; mkdir app; echo top > top", "app");
  const worktree = await r.fork();
  expect(r.get("../top", worktree.path)).toBe("top\n");
  r.sh("echo hi > new", worktree.path);
  expect(await r.merge(worktree)).toMatchObject({ status: 0 });
  expect([r.get("app/new"), r.sh("git status --short")]).toEqual(["hi\n", "?? app/\n?? top\n"]);
});

test("there is no fork outside a repository, or in a folder that it ignores", async () => {
  expect(await repository("true").worktrees.fork("a")).toBeUndefined();
  expect(await repository(`${COMMITTED}; mkdir ignored`, "ignored").worktrees.fork("a")).toBeUndefined();
});

test("a new fork leaves an earlier one, and what a crash left, as they are", async () => {
  const r = repository();
  const earlier = await r.fork();
  r.sh("echo precious > unmerged", earlier.path);
  r.sh(`git branch ${earlier.branch}-2; touch .git/refs/heads/${earlier.branch}-3.lock`);
  const halfMade = await r.fork();
  r.sh(`git worktree lock --reason initializing .; rm -rf "$PWD"`, halfMade.path);
  const forks = [earlier, halfMade, ...(await Promise.all([r.fork(), r.fork()]))];
  expect(new Set(forks.map(({ branch }) => branch)).size).toBe(4);
  expect([r.get("unmerged", earlier.path), r.get("b", forks[3].path)]).toEqual(["precious\n", "b\n"]);
});

test("work is saved despite a stale lock, and outlives its folder", async () => {
  const r = repository();
  const worktree = await r.fork();
  r.sh('echo hi > new; touch "$(git rev-parse --git-path index.lock)"', worktree.path);
  await r.worktrees.collect(worktree);
  rmSync(worktree.path, { recursive: true });
  await r.merge(worktree);
  expect(r.get("new")).toBe("hi\n");
});

test("no hook runs", async () => {
  const r = repository();
  for (const hook of ["post-checkout", "pre-commit", "post-merge", "reference-transaction", "post-index-change"]) {
    r.sh(`mkdir -p .git/hooks; cd .git/hooks; printf '#!/bin/sh\\ntouch ~/ran\\n' > ${hook}; chmod +x ${hook}`);
  }
  const worktree = await r.fork();
  r.sh("echo hi > new", worktree.path);
  expect(await r.merge(worktree)).toMatchObject({ status: 0 });
  expect(existsSync(join(r.repo, "../ran"))).toBe(false);
});
