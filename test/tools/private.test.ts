import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { REDACTED_KEY } from "../../src/protocol/tool.ts";
import { diffSinceEdits } from "../../src/tools/files/undo.ts";
import { Versions } from "../../src/tools/files/versions.ts";
import { OutputStore } from "../../src/tools/output/store.ts";
import { kit } from "./kit.ts";

describe("in a workspace that is the user's home folder", () => {
  function home() {
    const t = kit({ atHome: true });
    for (const file of ["posy/keys.json", ".ssh/id", ".bashrc", "app/.env", "app/a.txt"]) t.put(file, "text\n");
    return t;
  }

  test.for([
    "grep -r text .",
    "grep -rn text",
    "grep -d recurse text .",
    "cd app && grep --recursive text ..",
    "rg --hidden text",
    "git grep --no-index text",
    "git diff --no-index app .",
    "cat .ssh/id",
    "cat posy/keys.json",
  ])("%s asks, and says that the files are private", async (command) => {
    const { consent } = await home().inspect("bash", { command });
    expect(consent).toMatchObject({ kind: "outside", reason: expect.stringContaining("private") });
  });

  test.for(["ls -a", "cat app/.env", "grep text app/a.txt", "cd app && grep -r text ."])(
    "%s does not",
    async (command) => {
      expect((await home().inspect("bash", { command })).consent).toBeUndefined();
    },
  );

  test("search leaves them out, unless it was let in by name", async () => {
    const t = home();
    expect((await t.inspect("search", { pattern: "text" })).consent).toBeUndefined();
    expect((await t.run("search", { pattern: "text" })).text).toBe("app/.env:1:text\napp/a.txt:1:text");
    expect((await t.inspect("search", { path: ".ssh" })).consent?.kind).toBe("outside");
    expect((await t.run("search", { path: ".ssh" })).text).toBe(".ssh/id");
  });

  test.for([".bashrc", ".gitconfig", ".config/git/config", "posy/settings.json"])(
    "writing %s is no ordinary edit",
    async (path) => {
      expect((await home().inspect("write", { path, content: "" })).consent).toMatchObject({ kind: "command" });
    },
  );
});

test("leave to search the folder above is no leave for the private files in it", async () => {
  const t = kit();
  for (const file of ["../posy/keys.json", "../.ssh/id", "../notes"]) t.put(file, "text\n");
  expect((await t.run("search", { pattern: "text", path: t.root })).text).toBe(`${t.root}/notes:1:text`);
});

test.for([".husky/_/post-index-change", ".githooks/pre-commit", "dotfiles/posy.json"])(
  "%s makes git run a program or loosens Posy, so writing it is no ordinary edit",
  async (path) => {
    const t = kit();
    t.put("dotfiles/posy.json", "{}");
    t.put("../posy/trust.json", "{}");
    symlinkSync(t.path("dotfiles/posy.json"), join(t.root, "posy/settings.json"));
    expect((await t.inspect("write", { path, content: "" })).consent).toMatchObject({ kind: "command", grants: [] });
  },
);

test.for(["echo $GITHUB_TOKEN", `printf %s "\${DATABASE_URL}"`, "cat <<< $TOKEN", "jq -n env", "jq -n '$ENV.TOKEN'"])(
  "%s may print a secret of the user's, and asks as env does",
  async (command) => {
    expect((await kit().inspect("bash", { command })).consent).toBeDefined();
  },
);

describe("search, below a home folder whose .gitignore ignores everything", () => {
  test.for(["a repository", "a plain folder"])("finds the files of %s", async (kind) => {
    const t = kit();
    execFileSync("git", ["init", "-q"], { cwd: t.root, env: t.env });
    if (kind === "a repository") execFileSync("git", ["init", "-q"], { cwd: t.workspace, env: t.env });
    t.put("../.gitignore", "*\n");
    t.put(".gitignore", "*.log\n");
    for (const file of ["src/a.ts", "src/a.log"]) t.put(file, "text\n");
    for (const path of [".", "src"])
      expect((await t.run("search", { pattern: "text", path })).text).toBe("src/a.ts:1:text");
  });
});

test("search finds the files of a worktree, which lies in a Posy home that git is told to ignore", async () => {
  const t = kit();
  t.put("../.gitignore", "/*\n");
  t.put(".git", "gitdir: elsewhere\n");
  t.put("a.ts", "text\n");
  expect((await t.run("search", { pattern: "text" })).text).toBe("a.ts:1:text");
});

describe("a key that a command prints", () => {
  const KEY = "sk-test-0123456789abcdef";

  test("is not in the output file, and no part of it shows where the output is cut", async () => {
    const t = kit({ keys: [KEY] });
    const { result, step } = t.bash(`printf %05985d%s%030000d 0 ${KEY} 0`);
    expect((await result).text).not.toContain("sk-test");
    expect(readFileSync(join(t.outputDir, `${step}.log`), "utf8")).toContain(`0${REDACTED_KEY}0`);
  });

  test("does not keep back the last letter of a running command's output, which only might begin one", () => {
    const capture = new OutputStore(kit().outputDir, [KEY]).open("s1");
    capture.add(Buffer.from("running tests"));
    expect(capture.latest(100)).toBe("running tests");
    capture.add(Buffer.from(` ${KEY.slice(0, -1)}`));
    expect(capture.latest(100)).toBe("running tests");
    return capture.close();
  });

  test("is hidden however the output is split, and nothing else is lost", async () => {
    const { outputDir } = kit();
    const store = new OutputStore(outputDir, [KEY]);
    const pieces = fc.array(fc.constantFrom(KEY, "sk-", "s", KEY.slice(0, -1), "中", "\n"));
    const property = fc.asyncProperty(pieces, fc.integer({ min: 1, max: 40 }), async (parts, size) => {
      const bytes = Buffer.from(parts.join(""));
      const capture = store.open("s1");
      for (let at = 0; at < bytes.length; at += size) capture.add(bytes.subarray(at, at + size));
      await store.close("s1", capture);
      expect(readFileSync(join(outputDir, "s1.log"), "utf8")).toBe(parts.join("").replaceAll(KEY, REDACTED_KEY));
    });
    await fc.assert(property, { seed: 1 });
  });
});

test("a command is refused that would write what stands in for a key over the key", async () => {
  const t = kit();
  const command = `cat > .env <<EOF\nKEY=${REDACTED_KEY}\nEOF`;
  await expect(t.inspect("bash", { command })).rejects.toThrow("stands in for a secret");
  expect((await t.inspect("bash", { command: `grep -F '${REDACTED_KEY}' notes` })).changes).toBe(false);
});

describe("write", () => {
  test("does not overwrite what the user has saved since the file was read", async () => {
    const t = kit();
    t.put("f", "one\n");
    await t.run("read", { path: "f" });
    t.put("f", "one\nthe user's line\n");
    await t.run("edit", { path: "f", old_text: "one", new_text: "two" });
    await expect(t.run("write", { path: "f", content: "three\n" })).rejects.toThrow("Read it again");
    expect(t.get("f")).toBe("two\nthe user's line\n");

    await t.run("read", { path: "f" });
    await t.run("edit", { path: "f", old_text: "two", new_text: "2" });
    for (const content of ["three\n", "four\n"]) await t.run("write", { path: "f", content });
    expect(t.get("f")).toBe("four\n");
  });

  test("says why a change of line ends alone does nothing", async () => {
    const t = kit();
    t.put("f", "a\r\n");
    expect((await t.run("write", { path: "f", content: "a\n" })).text).toContain("line ends");
  });
});

test("what was always allowed as typed in a worktree is not thereby allowed in the user's own checkout", async () => {
  const t = kit();
  t.put("../posy/rooms/r/worktrees/alice/a", "");
  const bash = t.tools.find(({ spec }) => spec.name === "bash");
  const command = "git reset --hard && npm test";
  const { consent } = await bash.inspect({ command }, join(t.root, "posy/rooms/r/worktrees/alice"));
  expect(consent.grants).toEqual(["git reset --hard (in a worktree)", "npm test"]);
});

test("outside git, /diff shows an edited file that could not be edited now", async () => {
  const t = kit();
  const versions = new Versions(join(t.root, "versions"));
  const edit = await versions.record(t.path("f"), Buffer.from("old\n"), Buffer.from("new\n"));
  t.put("f", "new\n");
  chmodSync(t.path("f"), 0o444);
  expect(await diffSinceEdits(versions, t.workspace, [edit])).toContain("-old\n+new");
});
