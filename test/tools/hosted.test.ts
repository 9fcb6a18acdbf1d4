import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { alive, kit, sleeper, stateOf } from "./kit.ts";

function host({ root, workspace, outputDir }, calls, { forever = false, setup = ":" } = {}) {
  const plan = join(root, "plan.json");
  writeFileSync(plan, JSON.stringify({ workspace, outputDir, calls, forever }));
  const node = [process.execPath, "--import", "tsx", join(import.meta.dirname, "host.ts"), plan];
  const child = spawn("bash", ["-c", `${setup}; exec "$@"`, "bash", ...node], {
    env: { PATH: process.env.PATH, TSX_DISABLE_CACHE: "1" },
    stdio: ["ignore", "pipe", "inherit"],
    detached: true,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

const resultsOf = async (child) =>
  (await text(child.stdout))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test.for([false, true])(
  "no child outlives kill -9 of Posy's whole group, but a finished command's daemon does (frozen: %s)",
  async (frozen) => {
    const t = kit();
    const tree = [
      sleeper("plain"),
      sleeper("stubborn", { stubborn: true, setsid: true }),
      `(${sleeper("orphan", { setsid: true })} &)`,
      `env -i ${sleeper("bare", { setsid: true, stubborn: true })}`,
    ];
    const posy = host(t, [
      ["bash", { command: `${sleeper("daemon", { setsid: true })} &` }],
      ["bash", { command: `${tree.join(" & ")} & wait` }],
    ]);
    const [daemon, ...children] = await t.pids("daemon", "plain", "stubborn", "orphan", "bare");
    if (frozen) {
      posy.kill("SIGUSR2");
      await expect.poll(() => children.map(stateOf).join("")).toBe("TTTT");
    }
    process.kill(-Number(posy.pid), "SIGKILL");
    await expect.poll(() => children.filter(alive)).toEqual([]);
    expect(stateOf(daemon)).toBe("S");
  },
);

test("the watcher finds the same tree through ps, as on macOS", async () => {
  const t = kit();
  const mark = `POSY_CALL_${process.pid}`;
  const tree = `(${sleeper("orphan", { setsid: true })} &); env -i ${sleeper("bare", { setsid: true })} & wait`;
  const shell = spawn("bash", ["-c", tree], {
    cwd: t.workspace,
    env: { ...t.env, [mark]: "1" },
    detached: true,
    stdio: "ignore",
  });
  const children = await t.pids("orphan", "bare");
  const watcher = new URL("../../src/tools/process/watcher.ts", import.meta.url);
  const script = `new (await import("${watcher}")).Watcher("ps").watch("${mark}", ${shell.pid})`;
  spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], { env: t.env, stdio: "inherit" });
  await expect.poll(() => children.filter(alive)).toEqual([]);
});

test("a daemon's open pipe does not keep Posy from exiting", async () => {
  const t = kit();
  const posy = host(t, [["bash", { command: `${sleeper("daemon")} &` }]]);
  const [[code], [daemon]] = await Promise.all([once(posy, "exit"), t.pids("daemon")]);
  expect([code, alive(daemon)]).toEqual([0, true]);
});

test("a gigabyte of output leaves memory flat and the file capped", async () => {
  const t = kit();
  const flood = "echo first; yes 'a line of build noise' | head -c 1000000000; echo last";
  const [before, after] = await resultsOf(
    host(t, [
      ["bash", { command: "true" }],
      ["bash", { command: flood }],
    ]),
  );
  expect(after.text).toMatch(/^first\n.*1000000011 bytes.*last$/s);
  expect(after.peakMb - before.peakMb).toBeLessThan(120);
  expect(statSync(join(t.outputDir, "s1.log")).size).toBeLessThan(9 * 2 ** 20);
});

test("a file is wholly old or wholly new while it is written, and after a kill", async () => {
  const t = kit();
  const versions = ["a", "b"].map((letter) => letter.repeat(2_000_000));
  t.put("big.txt", versions[1]);
  const posy = host(
    t,
    versions.map((content) => ["write", { path: "big.txt", content }]),
    { forever: true },
  );
  let flips = 0;
  for (let last = versions[1], deadline = Date.now() + 40_000; flips < 4 && Date.now() < deadline; ) {
    const now = t.get("big.txt");
    expect(versions.includes(now)).toBe(true);
    if (now !== last) flips++;
    last = now;
  }
  posy.kill("SIGKILL");
  await once(posy, "exit");
  expect([flips, versions.includes(t.get("big.txt"))]).toEqual([4, true]);
});

test("with no room on disk, a write leaves the old file and a command still gives its output", async () => {
  const t = kit();
  t.put("a.txt", "old");
  const calls = [
    ["write", { path: "a.txt", content: "x".repeat(500_000) }],
    ["bash", { command: "seq 100000" }],
    ["job_output", { job: "s1" }],
  ];
  const [write, bash, output] = await resultsOf(host(t, calls, { setup: "ulimit -f 64" }));
  expect(write.text).toContain("a.txt was not changed");
  expect([t.get("a.txt"), readdirSync(t.workspace)]).toEqual(["old", ["a.txt"]]);
  expect(bash.text).toMatch(/^1\n.*could not be saved.*100000$/s);
  expect(output.text).toContain("100000");
});
