import { expect, it, vi } from "vitest";
import { findAgent, installedAgents } from "../../src/app/agents.ts";
import { isAlive, sandbox, until } from "../support/posy.ts";
import { drive } from "./drive.ts";
import { fakeCommand, provide, SUBJECTS, stage } from "./subjects.ts";

const [unknown, claude, pi] = [
  SUBJECTS["unknown ACP"],
  SUBJECTS["ACP with steering and receipts"],
  SUBJECTS["Pi's RPC"],
];

it("finds the installed agents without running them, and none in a relative folder", async () => {
  const box = await sandbox();
  for (const program of ["claude", "pi"]) provide(box, program, `touch ${box.path("ran")}`);
  expect(installedAgents({ PATH: `${box.root}/bin` })).toEqual([
    { name: "pi", title: "Pi" },
    { name: "claude", title: "Claude Code", needs: expect.stringMatching(/^npm install -g .*claude-agent-acp@/) },
  ]);
  expect(installedAgents({ PATH: `${"../".repeat(20)}${box.root}/bin` })).toEqual([]);
  expect(box.has("ran")).toBe(false);
});

it.each([
  ["gemini", /Gemini CLI is not installed.*npm install -g @google\/gemini-cli/],
  ["Codex", /Codex is installed, but the adapter .* npm install -g @agentclientprotocol\/codex-acp/],
  ["claud", /not found\nDid you mean claude\?/],
  ["constructor", /An agent is one of claude, .* or a command that speaks/],
  ["echo Permission denied >&2; exit 255", /exited with status 255\. It last said:\nPermission denied$/],
  ["echo usage: tool FILE", /exited with status 0/],
])("says why %s does not start", async (name, message) => {
  const room = await drive(unknown);
  provide(room, "codex", "false");
  await expect(findAgent(name, { env: { PATH: `${room.root}/bin` } }).start(room.context)).rejects.toThrow(message);
});

it("gives an agent of the settings its arguments as they are, its variables and its provider's key, but not Posy's", async () => {
  const { context } = await drive(unknown);
  const args = ["-c", 'echo "$0|$MINE|$OPENAI_API_KEY|$POSY_API_KEY$POSY_LINK|" >&2', "a $b 'c'"];
  const custom = { pi: { command: "/bin/sh", args, env: { MINE: "mine" } } };
  const agent = findAgent("pi", { env: { OPENAI_API_KEY: "its", POSY_API_KEY: "ours", POSY_LINK: "ours" }, custom });
  await expect(agent.start(context)).rejects.toThrow("a $b 'c'|mine|its||");
});

it.each([
  ["signed-out", /Claude Code is not signed in\. To sign in, run `claude` and type \/login/],
  ["future", /speaks version 9 of the Agent Client Protocol/],
])("ends an agent that is %s, and says so", async (fault, message) => {
  const { env, begin, agentPid } = await drive(claude);
  env.FAKE_FAULT = fault;
  await expect(begin()).rejects.toThrow(message);
  await until(() => !isAlive(agentPid()));
});

it("ends a command that never answers", async () => {
  const { begin } = await drive({ ...unknown, setUp: () => ["--executor", "sleep 60"] });
  await expect(begin({ startMs: 100 })).rejects.toThrow(/did not get ready in 0\.1 s.*must speak the Agent Client/);
});

it("prints nothing of an agent's log lines and newer kinds of update", async () => {
  const printed = vi.spyOn(console, "error");
  const { env, begin, message, reported } = await drive(unknown);
  env.FAKE_FAULT = "noisy";
  await (await begin()).prompt(message("go"));
  expect(reported("text")).toEqual([{ type: "text", text: "Done." }]);
  expect(printed).not.toHaveBeenCalled();
});

it.each([claude, pi])("goes on after a failed turn, but starts anew after a refused key", async (subject) => {
  const { replies, begin, message, reported } = await drive(subject);
  replies.push({ status: 529, message: "Overloaded" }, { status: 401 });
  const session = await begin();
  await expect(session.prompt(message("one"))).rejects.toThrow(/ failed: .*Overloaded/);
  expect(reported("gone")).toEqual([]);
  await expect(session.prompt(message("two"))).rejects.toThrow("is not signed in. To sign in, run");
  expect(reported("gone")).toHaveLength(1);
});

it("ends the command of an agent that ignores a cancel, and then the agent", async () => {
  const { env, replies, run, slow, pidOf, begin, message, agentPid } = await drive(claude);
  env.FAKE_FAULT = "stubborn";
  replies.push(run(slow("build")), { hang: true });
  const session = await begin({ cancelMs: 500 });
  const turn = session.prompt(message("go"));
  const pid = await pidOf("build");
  session.cancel();
  await expect(turn).rejects.toThrow("Claude Code did not stop within 0.5 s, so Posy ended it.");
  expect([isAlive(pid), isAlive(agentPid())]).toEqual([false, false]);
});

it.each([claude, pi])("ends an agent that hangs in mid-turn", async (subject) => {
  const { replies, begin, message, agentPid, reported } = await drive(subject);
  replies.push(() => process.kill(agentPid(), "SIGSTOP") && { hang: true });
  const turn = (await begin({ silenceMs: 300 })).prompt(message("go"));
  await expect(turn).rejects.toThrow("has stopped answering");
  expect(reported("gone")).toHaveLength(1);
});

it("keeps the inbox of an agent that is missing and then dies, and ends what it was running", async () => {
  const room = await stage({
    ...pi,
    setUp({ env, root }, url) {
      Object.assign(env, { FAKE_MODEL: url, PATH: `${root}/bin` });
      return ["--executor", "pi"];
    },
  });
  room.replies.push(room.run(room.slow("build")));
  const posy = await room.open();
  await posy.idleAfter(posy.say("run the build"));
  await until(() => posy.events.some(({ text }) => text?.includes("Pi is not installed")));

  provide(room, "pi", `/usr/bin/env PATH='${process.env.PATH}' ${fakeCommand("pi")}`);
  posy.say("continue");
  const pid = await room.pidOf("build");
  await posy.event("receipt", { remark: posy.say("also add a test for it") });
  process.kill(await room.pidOf("../agent"), "SIGKILL");
  await until(() => posy.events.some(({ text }) => text?.includes("Pi was killed by SIGKILL")));
  await until(() => !isAlive(pid));

  posy.say("continue");
  await room.heard("also add a test for it");
  expect(room.timesSaid("run the build")).toBe(1);
});
