import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { OutputStore } from "../../src/tools/output/store.ts";
import { psTable } from "../../src/tools/process/table.ts";
import { ProcessTree } from "../../src/tools/process/tree.ts";
import { alive, kit, sleeper, stateOf } from "./kit.ts";

const FAMILY = [
  sleeper("plain"),
  sleeper("session", { setsid: true }),
  `(${sleeper("orphan", { setsid: true })} &)`,
  `env -i ${sleeper("bare", { setsid: true })}`,
  "wait",
].join(" & ");
const MEMBERS = ["plain", "session", "orphan", "bare"];

describe("running", () => {
  test("gives both streams in order, and the exit code", async () => {
    const result = await kit().bash("echo a; echo b >&2; echo c >/dev/stderr; echo d; exit 3").result;
    expect(result).toEqual({ text: "a\nb\nc\nd\n[Exit code 3]", failed: true });
  });

  test("runs where no pipe can be made", async () => {
    const t = kit();
    vi.stubEnv("TMPDIR", t.path("missing"));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await t.bash("echo a; echo b >&2; seq 3").result).text).toBe("a\nb\n1\n2\n3");
  });

  test("names the signal that ended a command", async () => {
    expect((await kit().bash("kill -KILL $$").result).text).toContain("SIGKILL");
  });

  test("nothing waits for input, an editor or a pager, and only the given environment is seen", async () => {
    const t = kit();
    vi.stubEnv("PARENT_ONLY", "secret");
    onTestFinished(() => void vi.unstubAllEnvs());
    const commit = "git -c user.name=a -c user.email=a@example.com commit --allow-empty";
    const { text } = await t.bash(`cat; git init -q; ${commit}; echo "[$PARENT_ONLY] $PWD"`).result;
    expect(text).toContain("empty commit message");
    expect(text).toContain(`[] ${t.workspace}`);
  });

  test("says so when the workspace is gone", async () => {
    const t = kit();
    rmSync(t.workspace, { recursive: true });
    await expect(t.bash("ls").result).rejects.toThrow("is gone");
  });

  test("a finished command's daemon is left alone, and may go on writing", async () => {
    const t = kit();
    const daemon = `(until [ -e go ]; do sleep 0.02; done; seq 200000 && ${sleeper("daemon")}) & echo started`;
    const call = t.bash(daemon);
    expect(await call.result).toEqual({ text: "started" });
    await call.abort();
    t.put("go", "");
    expect((await t.pids("daemon")).every(alive)).toBe(true);
  });
});

describe("a stop", () => {
  test("ends the whole tree before the result comes, and keeps the output so far", async () => {
    const t = kit();
    const call = t.bash(`echo so far; ${FAMILY}`);
    const pids = await t.pids(...MEMBERS);
    expect(await call.abort()).toEqual({ text: "so far", interrupted: true });
    expect(pids.filter(alive)).toEqual([]);
  });

  test("needs no turn of the event loop to signal", async () => {
    const t = kit();
    const call = t.bash(FAMILY);
    const pids = await t.pids(...MEMBERS);
    void call.abort();
    for (const deadline = Date.now() + 10_000; pids.some(alive) && Date.now() < deadline; );
    expect(pids.filter(alive)).toEqual([]);
  });

  test("is polite first, even to a frozen command", async () => {
    const t = kit();
    const call = t.bash(`trap 'echo tidied; exit' TERM; ${sleeper("a")} & wait`);
    await t.pids("a");
    call.freeze(true);
    expect((await call.abort()).text).toContain("tidied");
  });

  test("forces what will not leave, also when its parent has", async () => {
    const t = kit();
    const stubborn = { stubborn: true, setsid: true };
    const call = t.bash(`${sleeper("a", { stubborn: true })} & env -i ${sleeper("b", stubborn)} & wait`);
    const pids = await t.pids("a", "b");
    await call.abort();
    expect(pids.filter(alive)).toEqual([]);
  });

  test("spares another call of the same command", async () => {
    const t = kit();
    const [first] = [t.bash(sleeper("a", { setsid: true })), t.bash(sleeper("b", { setsid: true }))];
    const pids = await t.pids("a", "b");
    await first.abort();
    expect(pids.map(alive)).toEqual([false, true]);
  });

  test("that comes before the command has started keeps it from starting", async () => {
    const t = kit();
    expect((await t.bash("touch ran").abort()).interrupted).toBe(true);
    expect(existsSync(t.path("ran"))).toBe(false);
  });

  test("lands under a flood of output", async () => {
    const call = kit().bash("yes");
    await expect.poll(() => call.outputs.length).toBeGreaterThan(3);
    expect((await call.abort()).interrupted).toBe(true);
  });

  test("finds the same tree through ps, as on macOS", async () => {
    const t = kit();
    const env = { ...t.env, MARK_OF_TEST: t.root };
    const child = spawn("bash", ["-c", FAMILY], { cwd: t.workspace, env, detached: true, stdio: "ignore" });
    const pids = await t.pids(...MEMBERS);
    expect(await new ProcessTree(Number(child.pid), `MARK_OF_TEST=${t.root}`, psTable()).end()).toEqual([]);
    expect(pids.filter(alive)).toEqual([]);
  });
});

test("a freeze holds the whole tree, and a thaw lets it go on", async () => {
  const t = kit();
  const call = t.bash(FAMILY);
  const pids = await t.pids(...MEMBERS);
  call.freeze(true);
  await expect.poll(() => pids.map(stateOf).join("")).toBe("TTTT");
  call.freeze(false);
  await expect.poll(() => pids.map(stateOf).join("")).toBe("SSSS");
});

describe("output", () => {
  test("is cleaned of escapes and rewritten lines", async () => {
    const printed = String.raw`\033]0;a title\007\033[31m红\033[0m\r\n10%%\r50%%\r\033[Kdone\r\nbell\007`;
    expect((await kit().bash(`printf '${printed}'`).result).text).toBe("红\ndone\nbell");
  });

  test("that is long is cut in the middle, and kept whole in a private file", async () => {
    const t = kit();
    const { text } = await t.bash("seq 200000").result;
    const file = join(t.outputDir, "s1.log");
    expect(text).toMatch(/^1\n2\n.*\n199999\n200000$/s);
    expect(text).toContain(file);
    expect(text.length).toBeLessThan(25_000);
    expect(readFileSync(file, "utf8").split("\n")).toHaveLength(200_001);
    expect([t.outputDir, file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
    expect((await t.inspect("read", { path: file })).consent).toBeUndefined();
  });

  test("is reported live, throttled and bounded, up to the last line before a silence", async () => {
    const call = kit().bash("for i in $(seq 3000); do echo line $i; done; sleep 100");
    await expect.poll(() => call.outputs.at(-1)).toMatch(/line 3000$/);
    const reports = call.outputs.length;
    await sleep(200);
    expect(call.outputs).toHaveLength(reports);
    expect(reports).toBeLessThan(300);
    expect(Math.max(...call.outputs.map(({ length }) => length))).toBeLessThanOrEqual(4096);
  });

  test("can be asked for while a job runs, once it has ended, and after a restart", async () => {
    const t = kit();
    const call = t.bash("echo hello; sleep 100");
    await expect.poll(() => call.outputs).toContain("hello");
    expect((await t.run("job_output", { job: call.step })).text).toBe("hello\n[s1 is still running]");
    await call.abort();
    expect((await t.run("job_output", { job: call.step })).text).toBe("hello\n[s1 has ended]");
    expect(await new OutputStore(t.outputDir).latest("s1")).toEqual({ text: "hello", running: false });
    await expect(t.run("job_output", { job: "s99" })).rejects.toThrow("No output is kept for s99");
    await expect(t.run("job_output", { job: "../x" })).rejects.toThrow("such as s12");
  });

  test("files go, oldest first, when the folder is full, those of earlier runs too", async () => {
    const { outputDir } = kit();
    for (const steps of [["s1"], ["s2", "s3", "s4"]]) {
      const store = new OutputStore(outputDir, [], { bytes: 2500, files: 100 });
      for (const step of steps) {
        const capture = store.open(step);
        capture.add(Buffer.alloc(1000, "x"));
        await store.close(step, capture);
      }
    }
    expect(readdirSync(outputDir).sort()).toEqual(["s3.log", "s4.log"]);

    for (const step of ["s5", "s6"]) {
      const store = new OutputStore(outputDir, [], { bytes: 2500, files: 100 });
      const capture = store.open(step);
      await store.save(`${step}-0.png`, Buffer.alloc(2000));
      await store.close(step, capture);
    }
    expect(
      readdirSync(outputDir)
        .filter((name) => name !== "s5.log")
        .sort(),
    ).toEqual(["s6-0.png", "s6.log"]);
  });
});
