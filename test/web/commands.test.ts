import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Api } from "../../src/surfaces/web/client/api.ts";
import { parseLink } from "../../src/surfaces/web/wire.ts";
import { bash, inTurn, isAlive, POSY, sandbox, until } from "../support/posy.ts";
import { KEY, TerminalWindow } from "../support/terminal.ts";
import { attach, network, type Sandbox, serve } from "./kit.ts";

function terminal(box: Sandbox, args: string[]) {
  const window = new TerminalWindow([process.execPath, POSY, ...args], {
    cwd: box.workspace,
    env: box.env,
    columns: 160,
  });
  onTestFinished(async () => void (await window.close()));
  return window;
}

async function withBuild() {
  const replies = [];
  const box = await sandbox(({ tools }) => (tools.includes("bash") && replies.shift()) || { text: "Done." });
  replies.push(bash(box.slow("build")));
  return box;
}

test("posy attach joins from a terminal, rides out a dropped connection, and leaves the work running", async () => {
  const box = await withBuild();
  const server = await serve(box);
  const line = await network(server.origin);
  const other = await attach(server);
  other.send({ type: "say", text: "build the project" });
  const pid = await box.pidOf("build");

  const window = terminal(box, ["attach"]);
  await window.shows("Paste the link");
  window.paste(server.link.replace(server.origin, line.origin));
  window.press(KEY.enter);
  await window.shows(/build the project.*tick-/s);
  expect(window.written).not.toContain(server.token);

  line.down = true;
  line.cut();
  await window.shows("connection is lost");
  window.press("how far along is it?");
  await window.shows("how far along is it?");
  window.press(KEY.enter);
  line.down = false;
  await window.shows("status → reception");
  await until(() => other.snapshot().state.remarks.size === 2);

  window.press("/timeline");
  await window.shows("draw what happened when");
  window.press(KEY.enter);
  await window.shows(/you .*reception .*main /s);
  window.press("q");
  await until(() => !/you .*reception .*main /s.test(window.text));
  expect(other.snapshot().state.remarks.size).toBe(2);

  window.press("/new other\r");
  await until(() => !window.text.includes("build the project"));
  window.press("/rooms\r");
  await window.shows(/Which room.*build the project/s);
  window.press(KEY.enter);
  await window.shows(/how far along.*tick-/s);

  window.press(KEY.ctrl("d"));
  expect(await window.exited).toBe(0);
  expect(isAlive(pid)).toBe(true);
  server.child.kill();
  await once(server.child, "exit");
  expect(isAlive(pid)).toBe(false);
  expect(readdirSync(join(box.home, "hosts"))).toEqual([]);
});

test("posy attach with no terminal speaks in lines, hides its link from ps, and leaves an approval waiting", async () => {
  const box = await sandbox(inTurn(bash("touch made")));
  const server = await serve(box, ["--approve", "ask"]);
  const asked = await box.run(["attach", server.link], "make the file\n");
  const [, id] = /\/allow (\w+)/.exec(asked.stdout);
  expect([asked.status, box.has("made")]).toEqual([0, false]);

  const child = box.start(["attach", server.link]);
  child.stdin.write(`/allow ${id}\n`);
  await until(() => box.has("made"));
  if (existsSync("/proc")) expect(readFileSync(`/proc/${child.pid}/cmdline`, "utf8")).not.toContain("token");
  server.child.kill();
  expect((await once(child, "exit"))[0]).toBe(2);

  expect((await box.run(["attach", server.origin])).stderr).toContain("whole link");
  expect((await box.run(["attach", server.link])).stderr).toContain("Cannot reach Posy");
});

test("posy notify finds the server, starts a turn only with --wake, and works from elsewhere with its own token", async () => {
  const box = await sandbox();
  expect((await box.run(["notify", "hello"])).stderr).toContain("Run posy serve");
  const server = await serve(box);
  // It was started away from a terminal, so a hang-up leaves it running.
  server.child.kill("SIGHUP");
  const log = `first line\n${"noise\n".repeat(50_000)}3 tests failed`;
  expect(await box.run(["notify", "--source", "ci"], log)).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(server.events("turn-started")).toEqual([]);

  const remotely = ["notify", "--url", server.origin, "--room", "test", "--wake", "deploy", "done"];
  expect((await box.run(remotely)).stderr).toContain("Set POSY_NOTICE_TOKEN");
  box.env.POSY_NOTICE_TOKEN = `${server.noticeToken}\r\n`;
  expect((await box.run(remotely)).status).toBe(0);
  expect((await box.heard("deploy done")).userText).toMatch(/from="outside".*first line.*left out.*3 tests failed/s);

  const second = await box.run(["serve", "--port", new URL(server.origin).port, ...box.modelFlags]);
  expect([second.status, second.stderr]).toEqual([2, expect.stringContaining("--port")]);
});

test("/web shares the terminal's room from its start, and no other, until /web off", async () => {
  const box = await withBuild();
  const window = terminal(box, ["--room", "test", "--approve", "all", ...box.modelFlags]);
  const say = async (text: string) => {
    window.press(text);
    await window.shows(text);
    window.press(KEY.enter);
  };
  await window.shows("Give a task");
  await say("build the project");
  const pid = await box.pidOf("build");
  await say("/web");
  await window.shows("Whoever has it");
  const link = parseLink(window.text);

  const room = await attach(link);
  expect(room.history.find(({ type }) => type === "accepted").text).toBe("build the project");
  await expect(new Api(link).create("other")).rejects.toThrow("shares one room");
  expect((await box.run(["notify", "--room", "test", "from the build farm"])).status).toBe(0);
  room.send({ type: "say", text: "no, don't run that, use the fast build instead" });
  await window.shows(/from the build farm.*use the fast build.*Done\./s);
  expect(isAlive(pid)).toBe(false);

  await say("/web off");
  await until(() => room.connection.state === "ended");
  await say("now write the notes");
  await box.heard("write the notes");
  expect(readFileSync(join(box.home, "rooms/test/journal.jsonl"), "utf8")).not.toContain(link.token);
});
