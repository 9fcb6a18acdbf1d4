import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { vetRepository as vet } from "../../src/app/changes.ts";
import { configure } from "../../src/app/configuration.ts";
import { furnish } from "../../src/app/furnish.ts";
import { openRoom } from "../../src/app/open-room.ts";
import { userTriage } from "../../src/app/triage.ts";
import { uncommittedDiff } from "../../src/worktrees/diff.ts";
import { createWorktrees } from "../../src/worktrees/index.ts";
import { put, scratch } from "./kit.ts";

function repositoryAt(folder: "root" | "workspace") {
  const box = scratch();
  const env = { ...box.env, PATH: process.env.PATH };
  execFileSync("git", ["init", "-q"], { cwd: box[folder], env });
  return { ...box, env };
}

test("a home folder that is a repository of dotfiles is not the project of a folder below it", async () => {
  const box = repositoryAt("root");
  put(box.root, { ".ssh/id": "PRIVATE", "work/AGENTS.md": "RULE @../.ssh/id" });
  const { instructions } = await furnish(await configure({}, box));
  expect(instructions).toContain("RULE");
  expect(instructions).not.toContain("PRIVATE");
  // Its worktree would begin with a commit of all the user's files.
  expect(await createWorktrees({ ...box, dir: box.home, room: "r", vet }).fork("alice")).toBeUndefined();
  expect(await uncommittedDiff(box.root, box.env, vet)).toBeUndefined();
});

test("git passes over the keys and rooms of a Posy home that lies in a repository", async () => {
  const box = repositoryAt("workspace");
  const home = join(box.workspace, "posy");
  put(home, { "keys.json": {}, "settings.json": {} });
  await (await openRoom({ ...box, home, triage: userTriage(home, () => {}) })).room.close();
  const untracked = execFileSync("git", ["ls-files", "--others", "--exclude-standard"], {
    cwd: box.workspace,
    env: box.env,
  });
  expect(String(untracked)).toBe("posy/settings.json\n");
});

test("a key that the settings give to an agent is hidden as a provider's is", async () => {
  const box = scratch();
  const key = "agent-key-0123456789";
  const agents = { mine: { command: "true", env: { MINE_API_KEY: key } } };
  const { room } = await openRoom({ ...box, agents, news: [key], triage: userTriage(box.home, () => {}) });
  await room.close();
  expect(JSON.stringify(room.greeting)).toContain("[key hidden");
});
