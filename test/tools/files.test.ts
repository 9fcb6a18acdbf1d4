import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { applyPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { REDACTED_KEY } from "../../src/protocol/tool.ts";
import { kit } from "./kit.ts";

const replacing = (old_text: string, new_text: string, path = "f") => ({ path, old_text, new_text });

describe("read", () => {
  test("gives a long file in parts that join up", async () => {
    const t = kit();
    t.put("f", Array.from({ length: 100_000 }, (_, index) => `第 ${index + 1} 行\n`).join(""));
    const part = async (offset: number) => (await t.run("read", { path: "f", offset, limit: 2 })).text;
    expect(await part(99_997)).toMatch(/^第 99997 行\n第 99998 行\n\[.*offset 99999\]$/);
    expect(await part(99_999)).toBe("第 99999 行\n第 100000 行");
    await expect(part(100_001)).rejects.toThrow("has 100000 lines");
  });

  test("cuts a giant line and goes on after it", async () => {
    const t = kit();
    t.put("f", `${"x".repeat(20_000_000)}\nnext`);
    expect((await t.run("read", { path: "f" })).text).toMatch(/^x{4000}\[The rest of this line is left out\]\nnext$/);
  });

  test.for([
    ["CRLF and a byte-order mark", Buffer.from("\uFEFFé\r\n中\r\n")],
    ["UTF-16", Buffer.from("\uFEFFé\r\n中\r\n", "utf16le")],
    ["no last line end", Buffer.from("é\n中")],
  ])("reads a file with %s like a clean one", async ([, bytes]) => {
    const t = kit();
    t.put("f", bytes);
    expect((await t.run("read", { path: "f" })).text).toBe("é\n中");
  });

  test.for([
    ["binary", "binary file"],
    ["folder", "is a folder"],
    ["fifo", "not a regular file"],
    ["missing", "does not exist"],
    ["loop", "loop of symbolic links"],
  ])("says what is wrong with a %s path", async ([path, cause]) => {
    const t = kit();
    t.put("binary", Buffer.from([1, 0, 2]));
    t.put("folder/f", "");
    execFileSync("mkfifo", [t.path("fifo")]);
    symlinkSync("loop", t.path("loop"));
    await expect(t.run("read", { path })).rejects.toThrow(cause);
  });
});

describe("edit and write", () => {
  test("an edit is previewed without a change, then made as previewed", async () => {
    const t = kit();
    t.put("src/f", "one\ntwo\n");
    const args = replacing("two", "$& 2", t.path("src/f"));
    const { title, consent, interrupt } = await t.inspect("edit", args);
    expect([title, consent?.kind, interrupt, t.get("src/f")]).toEqual(["Edit src/f", "edit", "block", "one\ntwo\n"]);
    expect(consent?.preview).toContain("-two\n+$& 2");
    expect((await t.run("edit", args)).diff).toBe(consent?.preview);
    expect(t.get("src/f")).toBe("one\n$& 2\n");
  });

  test("the text must occur once, unless all are wanted", async () => {
    const t = kit();
    t.put("f", "x\n\tyyy\nx\n");
    await expect(t.run("edit", replacing("x", "z"))).rejects.toThrow("lines 1 and 3");
    await expect(t.run("edit", replacing("yy", "z"))).rejects.toThrow("more than once");
    await expect(t.run("edit", replacing("  yyy", "z"))).rejects.toThrow("other white space");
    await t.run("edit", { ...replacing("x", "z"), all: true });
    expect(t.get("f")).toBe("z\n\tyyy\nz\n");
  });

  test.for([
    ["edit", "\uFEFFa\r\nb\r\nc", replacing("a\nb", "a\nx\ny"), "\uFEFFa\r\nx\r\ny\r\nc"],
    ["edit", "a\nb\r\nc\n", replacing("b", "b\nb2"), "a\nb\r\nb2\r\nc\n"],
    ["edit", "a\nb\r\nc\nd\r\n", replacing("a\nb\nc\nd", "a\nB\nc\nd"), "a\nB\r\nc\nd\r\n"],
    ["edit", "a\r\nb\r\n", replacing("\nb", ""), "a\r\n"],
    ["write", "\uFEFFa\r\n", { path: "f", content: "x\ny\n" }, "\uFEFFx\r\ny\r\n"],
    ["write", "a\r\nb\nc\r\n", { path: "f", content: "a\nnew\nb\nc\n" }, "a\r\nnew\r\nb\nc\r\n"],
  ])("%s keeps the line ends, mark and mode of %j", async ([tool, before, args, after]) => {
    const t = kit();
    t.put("f", before);
    chmodSync(t.path("f"), 0o751);
    await t.run(tool, args);
    expect([t.get("f"), statSync(t.path("f")).mode & 0o777]).toEqual([after, 0o751]);
  });

  test("changing one line leaves every other byte, whatever the line ends", async () => {
    const t = kit();
    const ends = fc.array(fc.constantFrom("\n", "\r\n"), { minLength: 1, maxLength: 8 });
    const property = fc.asyncProperty(ends, fc.nat(), fc.boolean(), async (lineEnds, pick, whole) => {
      const before = lineEnds.map((end, index) => `line ${index}${end}`).join("");
      const after = before.replace(`line ${pick % lineEnds.length}`, "changed");
      const [from, to] = [before, after].map((text) => text.replaceAll("\r", ""));
      t.put("f", before);
      await t.run("read", { path: "f" });
      await (whole ? t.run("write", { path: "f", content: to }) : t.run("edit", replacing(from, to)));
      expect(t.get("f")).toBe(after);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("the diff of any change to a long file applies", async () => {
    const t = kit();
    const before = Array.from({ length: 4000 }, (_, index) => `line ${index % 7}\n`).join("");
    const piece = fc.constantFrom("x", "\nnew\n", "line 0\n".repeat(450));
    const property = fc.asyncProperty(fc.nat(before.length - 1), fc.nat(9000), piece, async (at, cut, inserted) => {
      const content = before.slice(0, at) + inserted + before.slice(Math.min(at + cut, before.length - 1));
      t.put("f", before);
      await t.run("read", { path: "f" });
      const { diff } = await t.run("write", { path: "f", content });
      expect(applyPatch(before, diff)).toBe(content);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("a symbolic link stays one, and missing folders are made", async () => {
    const t = kit();
    symlinkSync("deep/er/real", t.path("f"));
    await t.run("write", { path: "f", content: "a" });
    await t.run("edit", replacing("a", "b"));
    expect([lstatSync(t.path("f")).isSymbolicLink(), t.get("deep/er/real")]).toEqual([true, "b"]);
  });

  test.for([
    ["not UTF-8", (t) => t.put("f", Buffer.from("a caf\xe9", "latin1"))],
    ["not UTF-8", (t) => t.put("f", Buffer.from("a", "utf16le"))],
    ["read-only", (t) => chmodSync(t.path("f"), 0o444)],
    ["hard links", (t) => linkSync(t.path("f"), t.path("twin"))],
  ])("a file is refused unharmed: %s", async ([cause, prepare]) => {
    const t = kit();
    t.put("f", "a");
    prepare(t);
    const before = readFileSync(t.path("f"));
    await expect(t.run("edit", replacing("a", "b"))).rejects.toThrow(cause);
    await expect(t.run("write", { path: "f", content: "b" })).rejects.toThrow(cause);
    expect(readFileSync(t.path("f"))).toEqual(before);
  });

  test("the stand-in for a key never replaces the key", async () => {
    const t = kit();
    t.put(".env", "KEY=real\n");
    t.put("f", `Shown as ${REDACTED_KEY}`);
    await expect(t.run("write", { path: ".env", content: `KEY=${REDACTED_KEY}\n` })).rejects.toThrow("stands in");
    await t.run("edit", replacing("Shown", "Seen"));
    expect([t.get(".env"), t.get("f")]).toEqual(["KEY=real\n", `Seen as ${REDACTED_KEY}`]);
  });

  test("a write that is cancelled midway is finished", async () => {
    const t = kit();
    const content = "line\n".repeat(200_000);
    expect((await t.start("write", { path: "f", content }).abort()).interrupted).toBeUndefined();
    expect(t.get("f") === content).toBe(true);
  });

  test("of two edits at once neither is lost", async () => {
    const t = kit();
    t.put("f", "a b");
    await Promise.all([t.run("edit", replacing("a", "A")), t.run("edit", replacing("b", "B"))]);
    expect(t.get("f")).toBe("A B");
  });
});

describe("consent", () => {
  test.for([
    ["read", "src/../f", undefined],
    ["read", "../secret", "outside"],
    ["read", "../work-2/f", "outside"],
    ["read", "link", "outside"],
    ["read", "door/../secret", "outside"],
    ["read", "missing/../link", "outside"],
    ["read", "~/.posy-no-such-file", "outside"],
    ["search", "door", "outside"],
    ["write", "new/f", "edit"],
    ["write", ".gitignore", "edit"],
    ["write", "dangling", "outside"],
    ["write", "door/new", "outside"],
    ["write", "../output/s1.log", "outside"],
    ["write", ".git/hooks/pre-commit", "command"],
    ["write", "sub/.GIT/config", "command"],
    ["write", "hooks/pre-commit", "command"],
  ])("to %s %s: %s", async ([tool, path, kind]) => {
    const t = kit();
    for (const file of ["../secret", "../away/f", ".git/hooks/x"]) t.put(file, "");
    const links = { link: "../secret", door: "../away", dangling: "../nothing", hooks: ".git/hooks" };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, t.path(name));
    expect((await t.inspect(tool, { path, content: "x" })).consent?.kind).toBe(kind);
    expect(existsSync(t.path("new"))).toBe(false);
  });

  test("an edit outside reveals nothing of the file before it is approved", async () => {
    const t = kit();
    t.put("../secret", "abc");
    expect((await t.inspect("edit", replacing("guess", "x", "../secret"))).consent?.kind).toBe("outside");
  });
});

describe("search", () => {
  function project() {
    const t = kit();
    const files = ["src/a.ts", "src/b.md", ".github/c.yml", "built/d.ts", "e.gen.ts", ".git/config"];
    for (const file of files) t.put(file, "x\n--needle\r\n");
    t.put(".gitignore", "built\n*.gen.ts\n");
    t.put("../secret/s.ts", "--needle\n");
    symlinkSync("../secret", t.path("door"));
    return t;
  }

  test.for([
    [{ pattern: "--needle$" }, [".github/c.yml:2:--needle", "src/a.ts:2:--needle", "src/b.md:2:--needle"]],
    [{ pattern: "(?i)NEEDLE", glob: "*.ts" }, ["src/a.ts:2:--needle"]],
    [{ glob: "**/*.{ts,md}" }, ["src/a.ts", "src/b.md"]],
    [{ glob: "src/*.md" }, ["src/b.md"]],
    [{ path: "src" }, ["src/a.ts", "src/b.md"]],
    [{ pattern: "absent" }, ["Nothing found."]],
    [{ pattern: "x", glob: "*.none" }, ["Nothing found."]],
  ])("%j skips what is ignored or linked", async ([args, found]) => {
    expect((await project().run("search", args)).text.split("\n")).toEqual(found);
  });

  test("is bounded in lines and in their length", async () => {
    const t = kit();
    t.put("f", `${"x".repeat(1_000_000)}\n${"x\n".repeat(100_000)}`);
    const { text } = await t.run("search", { pattern: "x" });
    expect(text).toMatch(/Only 200 results are shown.*$/);
    expect(text.length).toBeLessThan(3000);
  });

  test("explains a bad pattern, and can be cancelled", async () => {
    const t = project();
    await expect(t.run("search", { pattern: "(" })).rejects.toThrow("unclosed group");
    expect((await t.start("search", { pattern: "x" }).abort()).interrupted).toBe(true);
  });
});

test("an edit deep in a large file with Chinese and CRLF changes just its lines, and numbers them", async () => {
  const t = kit();
  const half = "很长的日志 😀 a log line\r\n".repeat(40_000);
  t.put("big", `${half}one\r\ntwo\r\n${half}`);
  const { diff } = await t.run("edit", { path: "big", old_text: "one\ntwo", new_text: "one\n二" });
  expect(t.get("big") === `${half}one\r\n二\r\n${half}`).toBe(true);
  expect(diff).toMatch(/@@ -39999,7 \+39999,7 @@\n( .*\n){3}-two\n\+二\n( .*\n){3}$/);
});
