import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { isAlive, sandbox, until } from "../support/posy.ts";
import { drive } from "./drive.ts";
import { SUBJECTS } from "./subjects.ts";

const leavesCommands = SUBJECTS["ACP with steering"];

it.each([
  ["has become another program", "echo $$ > build.pid; exec sleep 60"],
  ["ignores SIGTERM", `trap '' TERM; echo $$ > build.pid; while :; do sleep 1; done`],
  ["has a child with no environment", `env -i /bin/sh -c 'echo $$ > build.pid; exec /bin/sleep 60'; true`],
  ["is in Chinese, with quotes", `echo "构建 '它'" > /dev/null; echo $$ > build.pid; sleep 60; true`],
])("ends a cancelled command that the agent leaves running and that %s", async (_, command) => {
  const { replies, run, pidOf, begin, message, reported } = await drive(leavesCommands);
  replies.push(run(command));
  const session = await begin();
  const turn = session.prompt(message("go"));
  await expect.poll(() => pidOf("build")).toBeGreaterThan(0);
  session.cancel();
  await turn;
  expect(isAlive(await pidOf("build"))).toBe(false);
  expect(reported("result")).toMatchObject([{ outcome: "interrupted" }]);
  expect(reported("news")).toEqual([]);
});

it("spares the agent's own helper and a finished command's daemon, until the agent is dismissed", async () => {
  const { env, replies, run, slow, pidOf, begin, message, dismiss } = await drive(leavesCommands);
  env.FAKE_FAULT = "late-helper";
  replies.push(run("sleep 60 > /dev/null & echo $! > daemon.pid"), run(slow("build")));
  const session = await begin();
  const turn = session.prompt(message("go"));
  const pids = [await pidOf("build"), await pidOf("daemon"), await pidOf("helper")];
  session.cancel();
  await turn;
  expect(pids.map(isAlive)).toEqual([false, true, true]);
  dismiss();
  await until(() => !pids.some(isAlive));
});

it("says plainly that a command may still run where it cannot see it", async () => {
  const { env, replies, run, slow, pidOf, begin, message, reported } = await drive(SUBJECTS["unknown ACP"]);
  env.FAKE_FAULT = "elsewhere";
  replies.push(run(slow("build")));
  const session = await begin();
  const turn = session.prompt(message("go"));
  const pid = await pidOf("build");
  session.cancel();
  await turn;
  expect(isAlive(pid)).toBe(true);
  expect(reported("news")).toMatchObject([{ text: expect.stringMatching(/^`echo .*` may still be running/) }]);
  expect(session.freeze).toBeUndefined();
});

it("freezes a local agent's command, and lets it go on", async () => {
  const { replies, run, slow, pidOf, path, has, begin, message } = await drive(leavesCommands);
  replies.push(run(slow("build")));
  const session = await begin();
  const turn = session.prompt(message("go"));
  const pid = await pidOf("build");
  session.freeze?.(true);
  if (process.platform === "linux") await until(() => /\) [TD] /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
  writeFileSync(path("build.end"), "");
  expect(has("build.done")).toBe(false);
  session.freeze?.(false);
  await turn;
  expect(has("build.done")).toBe(true);
});

it("notices the end of a job of which the agent says no more", async () => {
  const { replies, run, slow, path, begin, message, reported } = await drive(leavesCommands);
  replies.push(run(slow("server"), { background: true }));
  await (await begin()).prompt(message("go"));
  expect(reported("result")).toMatchObject([{ outcome: "backgrounded" }]);
  writeFileSync(path("server.end"), "");
  await expect.poll(() => reported("result")[1]?.outcome).toBe("done");
});

it("ends no look-alike: not a stranger's, nor another agent's, nor a helper of an agent that Posy runs inside", async () => {
  const [one, other] = [await drive(leavesCommands), await drive(leavesCommands)];
  Object.assign(one.env, { FAKE_FAULT: "late-helper", CODEX_THREAD_ID: "outer" });
  const command = "echo $$ > build.new; mv build.new build.pid; sleep 60; true";
  for (const { replies, run } of [one, other]) replies.push(run(command));
  const session = await one.begin();
  const turn = session.prompt(one.message("go"));
  const own = await one.pidOf("build");
  (await other.begin()).prompt(other.message("go")).catch(() => {});
  // It has the command's text and variable, is as young, and has lost its parent.
  const stranger = await sandbox();
  spawn("sh", ["-c", 'bash -c "$0" &', command], {
    cwd: stranger.workspace,
    env: one.env,
    detached: true,
    stdio: "ignore",
  });
  const spared = [await stranger.pidOf("build"), await other.pidOf("build")];
  onTestFinished(() => void process.kill(spared[0]));
  const helper = await one.pidOf("helper");

  session.cancel();
  await turn;
  expect([own, helper, ...spared].map(isAlive)).toEqual([false, true, true, true]);
  one.dismiss();
  await until(() => !isAlive(helper));
  expect(spared.map(isAlive)).toEqual([true, true]);
});
