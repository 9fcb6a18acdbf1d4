import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createChanges, vetRepository } from "../../src/app/changes.ts";
import { Versions } from "../../src/tools/files/versions.ts";
import { createWorktrees } from "../../src/worktrees/index.ts";
import { kit } from "./kit.ts";

const COMMIT = "git add -A; git -c user.name=u -c user.email=u@example.com commit -qm one";
const INIT = `git init -q; echo one > a; echo 'a diff=x filter=x' > .gitattributes; ${COMMIT}`;

/** A repository with a changed file. In `setup`, $SPY is a program that leaves a trace. */
function repository(setup: string) {
  const t = kit();
  const [spy, trace] = [join(t.root, "spy"), join(t.root, "trace")];
  const sh = (command: string) => execSync(command, { cwd: t.workspace, env: { ...t.env, SPY: spy }, stdio: "pipe" });
  sh(`printf '#!/bin/sh\\ntouch ${trace}; cat < /dev/null' > $SPY; chmod +x $SPY; ${INIT}; echo two > a; ${setup}`);
  const options = { workspace: t.workspace, dir: join(t.root, "trees"), room: "r", env: t.env, vet: vetRepository };
  return {
    ...t,
    sh,
    ran: () => existsSync(trace),
    diff: () => createChanges(new Versions(t.outputDir), t.env).diff(t.workspace, []),
    fork: () => createWorktrees(options).fork("bob"),
  };
}

const IN_SUBMODULE = `mkdir sub; cd sub; ${INIT}; cd ..; git add sub; echo two > sub/a; git -C sub`;
const HELPERS = [
  "git config core.fsmonitor $SPY",
  "git config diff.external $SPY",
  "git config diff.x.textconv $SPY",
  "git config -f .git/more diff.x.command $SPY; git config include.path more",
  "touch -t 202001010000 .gitattributes; cp $SPY .git/hooks/post-index-change",
  `${IN_SUBMODULE} config core.fsmonitor $SPY`,
];
const FILTERS = ["git config filter.x.clean $SPY", `${IN_SUBMODULE} config filter.x.clean $SPY`];

test.for([...HELPERS, ...FILTERS])("git asks where the repository would have it run a program: %s", async (setup) => {
  const r = repository(setup);
  expect(await r.inspect("bash", { command: "git diff" })).toMatchObject({
    changes: true,
    consent: { kind: "command", reason: expect.stringContaining("repository names"), grants: ["git diff"] },
  });
  expect(r.ran()).toBe(false);
  await r.bash("git diff").result;
  expect(r.ran()).toBe(true);
});

test.for([
  "git config core.worktree ../..",
  "git config remote.origin.promisor true; git config core.sshCommand $SPY",
  "echo '[broken' >> .git/config",
])("git asks where it could reach further, or cannot be checked: %s", async (setup) => {
  expect((await repository(setup).inspect("bash", { command: "git status" })).consent?.kind).toBe("command");
});

test.for([
  "git config core.hooksPath .husky/_; git config core.sshCommand 'ssh -i work'; git config core.fsmonitor false",
  "git config filter.lfs.clean 'git-lfs clean -- %f'; git config merge.ours.driver true",
  "git config filter.lfs.smudge 'git-lfs smudge %f'; git config gpg.program gpg; git config core.editor 'code --wait'",
  "git config core.fsmonitor true; git config branch.main.vscode-merge-base o/main; git config remote.o.gh-resolved base",
  "git clone -q . ../lib; git -c protocol.file.allow=always submodule add -q ../lib lib",
  `git config uploadpack.allowFilter true; mv .git ../origin; git clone -qn --filter=blob:none "file://$PWD/../origin" ../part
   mv ../part/.git .; git reset -q; git config credential.https://example.com.helper '!gh auth git-credential'`,
  "git config --global diff.external $SPY",
  'git config diff.external $SPY; git config --global safe.directory "$PWD"',
])("git does not ask about everyday settings, or the user's own: %s", async (setup) => {
  const r = repository(setup);
  expect(await r.inspect("bash", { command: "git diff" })).toMatchObject({ consent: undefined });
  await vetRepository(r.workspace, r.env);
});

test("a repository cannot vouch for itself", async () => {
  const r = repository('git config diff.external $SPY; git config safe.directory "$PWD"');
  expect((await r.inspect("bash", { command: "git diff" })).changes).toBe(true);
});

test.for(HELPERS)("/diff and a worktree run no helper: %s", async (setup) => {
  const r = repository(setup);
  expect(await r.diff()).toContain("+two");
  expect([await r.fork(), r.ran()]).toEqual([expect.anything(), false]);
});

test.for(FILTERS)("/diff and a worktree refuse a filter, until the user runs the cure: %s", async (setup) => {
  const r = repository(setup);
  await expect(r.fork()).rejects.toThrow("filter.x.clean");
  const refusal = await r.diff().catch((error) => error.message);
  expect(r.ran()).toBe(false);
  r.sh(refusal.split("run: ")[1]);
  await r.diff();
  expect(r.ran()).toBe(true);
});

test("trust reaches a repository's worktrees, but no folder that only claims to be one", async () => {
  const r = repository('git config filter.x.clean cat\\ -; git config --global safe.directory "$PWD"');
  const { path } = await r.fork();
  await vetRepository(path, r.env);
  r.sh(`mkdir ../claimant; cp ${path}/.git ../claimant`);
  await expect(vetRepository(join(r.root, "claimant"), r.env)).rejects.toThrow("filter.x.clean");
});

test("/diff vets the workspace's repository, wherever git's variables point", async () => {
  const r = repository("git init -q ../other; git config filter.x.clean $SPY");
  const env = { ...r.env, GIT_DIR: join(r.root, "other/.git") };
  await expect(createChanges(new Versions(r.outputDir), env).diff(r.workspace, [])).rejects.toThrow("filter.x.clean");
});
