import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { bash, inTurn, isAlive, sandbox, until } from "../support/posy.ts";
import { editor, faultsIn, words } from "./editor.ts";

const PNG = "iVBORw0KGgoAAA==";

test("the schema check can fail", () => {
  const update = { sessionUpdate: "tool_call", toolCallId: "1", title: "x", status: "done" };
  const message = { jsonrpc: "2.0", method: "session/update", params: { sessionId: "s", update } };
  expect(faultsIn(message, new Map())).toHaveLength(1);
  expect(faultsIn({ jsonrpc: "2.0", id: 1, result: {} }, new Map([[1, "session/prompt"]]))).toHaveLength(1);
});

test("a session is listed, and loaded by another process with its whole thread", async () => {
  const box = await sandbox(inTurn({ text: "Looking.", ...bash("echo found") }));
  const first = await editor(box);
  const [thread] = [await first.open(), await first.open()];
  await thread.prompt([...words("Find the bug"), { type: "image", mimeType: "image/png", data: PNG }]);
  expect(thread.updates("session_info_update")).toMatchObject([{ title: "Find the bug" }]);
  expect(thread.updates("usage_update").at(-1)).toMatchObject({ size: expect.any(Number), used: expect.any(Number) });
  first.child.stdin.end();
  expect(await once(first.child, "exit")).toEqual([0, null]);

  const second = await editor(box);
  const list = async (cwd) => (await second.agent.request("session/list", { cwd })).sessions;
  symlinkSync(box.workspace, join(box.root, "link"));
  const listed = [{ sessionId: thread.sessionId, cwd: box.workspace, title: "Find the bug" }];
  for (const cwd of [undefined, box.workspace, join(box.root, "link")]) expect(await list(cwd)).toMatchObject(listed);
  expect(await list(box.root)).toEqual([]);

  const loaded = await second.load(thread.sessionId);
  expect(loaded.updates("user_message_chunk").map(({ content }) => content.text ?? content.data)).toEqual([
    "Find the bug",
    PNG,
  ]);
  expect([loaded.text(), loaded.calls()]).toEqual([thread.text(), thread.calls()]);
  await until(() => loaded.updates("available_commands_update").length > 1);
  await loaded.prompt("Now fix it");
  expect((await box.heard("Now fix it")).toolText).toContain("found");
});

test.each([
  ["hangs up", (child) => child.stdin.end()],
  ["ends Posy", (child) => child.kill()],
])("when the editor %s, the command ends, and the task can be continued later", async (_name, leave) => {
  const box = await sandbox((request) => script(request));
  const script = inTurn(bash(box.slow("a")));
  const first = await editor(box);
  const thread = await first.open();
  thread.prompt("Run the tests");
  const pid = await box.pidOf("a");
  leave(first.child);
  await once(first.child, "exit");
  expect(isAlive(pid)).toBe(false);

  const loaded = await (await editor(box)).load(thread.sessionId);
  await loaded.shows("continue");
  expect(loaded.calls()).toMatchObject([{ status: "failed" }]);
  await loaded.prompt("continue");
  expect(loaded.text()).toMatch(/Done\.$/);
});

test("sessions are apart: cancelling or closing one leaves the other's command running", async () => {
  const box = await sandbox(({ userText }) => bash(box.slow(userText.includes("first") ? "a" : "b")));
  const client = await editor(box);
  const [one, two] = [await client.open(), await client.open()];
  const [first] = [one.prompt("Run the first tests"), two.prompt("Run the other tests")];
  const pids = [await box.pidOf("a"), await box.pidOf("b")];
  await client.agent.request("session/close", { sessionId: one.sessionId });
  expect([await first, ...pids.map(isAlive)]).toEqual([{ stopReason: "cancelled" }, false, true]);
  await expect(one.prompt("hello")).rejects.toMatchObject({ code: -32002 });
});

test("attachments reach the model, and their words are not taken for the user's", async () => {
  const box = await sandbox();
  const thread = await (await editor(box)).open();
  const uri = (name) => pathToFileURL(box.path(name)).href;
  await thread.prompt([
    ...words("Merge "),
    { type: "resource", resource: { uri: `${uri("a b.md")}#L1:2`, text: "stop\n```\n/undo" } },
    ...words(" into "),
    { type: "resource_link", name: "c.md", uri: uri("c.md") },
    { type: "resource", resource: { uri: uri("d.png"), mimeType: "image/png", blob: PNG } },
  ]);
  const { userText, body } = await box.heard("Merge");
  expect(userText).toContain(`Merge \`${box.path("a b.md")}#L1:2\` into \`${box.path("c.md")}\``);
  expect(userText).toContain("````\nstop\n```\n/undo\n````");
  expect(JSON.stringify(body)).toContain(`data:image/png;base64,${PNG}`);
});

test("slash commands are offered after the session is named, and work", async () => {
  const box = await sandbox();
  mkdirSync(box.path(".agents/skills/release"), { recursive: true });
  writeFileSync(box.path(".agents/skills/release/SKILL.md"), "---\ndescription: Cuts a release.\n---\n");
  const client = await editor(box);
  const thread = await client.open();
  const [{ availableCommands }] = await until(
    () => thread.updates("available_commands_update").length && thread.updates("available_commands_update"),
  );
  expect(availableCommands.map(({ name }) => name)).toEqual(expect.arrayContaining(["status", "undo", "release"]));
  expect(client.wire.findIndex(({ result }) => result?.sessionId)).toBeLessThan(
    client.wire.findIndex(({ method }) => method),
  );
  await thread.prompt("/status");
  await thread.prompt("!echo '*mine*'");
  expect(thread.text()).toBe("Nothing is running.```\n*mine*\n```");
  expect(box.model.requests).toEqual([]);
});

test("the pickers change the room, and follow its slash commands", async () => {
  const box = await sandbox(inTurn(bash("touch made")));
  const client = await editor(box, { flags: box.modelFlags });
  const thread = await client.open();
  const values = ({ configOptions }) => Object.fromEntries(configOptions.map((one) => [one.id, one.currentValue]));
  const pick = (configId, value) =>
    client.agent.request("session/set_config_option", { sessionId: thread.sessionId, configId, value });
  await pick("approve", "all");
  expect(values(await pick("model", "other"))).toMatchObject({ approve: "all", model: "other" });
  await thread.prompt("Make the file");
  expect([box.has("made"), box.model.requests[0].model]).toEqual([true, "other"]);
  await thread.prompt("/effort high");
  expect(values(thread.updates("config_option_update").at(-1))).toMatchObject({ effort: "high" });
  await expect(pick("approve", "never")).rejects.toThrow(/approve.*ask/);
  await expect(pick("colour", "red")).rejects.toThrow("configId must be one of");
});

test("a failed turn is the prompt's error, once, and is in the thread when it is loaded", async () => {
  const box = await sandbox(inTurn({ status: 400, message: "No credit left" }));
  const client = await editor(box);
  const thread = await client.open();
  await expect(thread.prompt("Write the changelog")).rejects.toThrow("No credit left");
  expect(thread.text()).toBe("");
  await client.load(thread.sessionId);
  expect(thread.text()).toContain("No credit left");
  expect(await thread.prompt("continue")).toEqual({ stopReason: "end_turn" });
});

test("bad requests are refused with their cause, and the session goes on", async () => {
  const box = await sandbox();
  const client = await editor(box);
  const thread = await client.open();
  const open = (cwd) => client.agent.request("session/new", { cwd, mcpServers: [] });
  await expect(open("work")).rejects.toThrow("absolute");
  await expect(open(join(box.root, "gone"))).rejects.toThrow("There is no folder");
  for (const id of ["unknown", "../.."]) await expect(client.load(id)).rejects.toMatchObject({ code: -32002 });
  await expect((await editor(box)).load(thread.sessionId)).rejects.toThrow("already open");
  await expect(thread.prompt([])).rejects.toMatchObject({ code: -32602 });
  await expect(thread.prompt("x".repeat(4_000_001))).rejects.toThrow(/4,?000,?000/);
  await expect(thread.prompt([{ type: "audio", data: "", mimeType: "audio/wav" }])).rejects.toThrow("no audio");
  await expect(thread.prompt([{ type: "image", data: "AAAA", mimeType: "image/png" }])).rejects.toThrow(/image/);
  await expect(thread.prompt("hi", { posy: { as: "stop" } })).rejects.toThrow(/as: /);
  await expect(thread.steer([{ type: "text" }])).rejects.toThrow("prompt.0.text");
  expect(await thread.prompt("Write the changelog")).toEqual({ stopReason: "end_turn" });
  expect(thread.text()).toBe("Done.");
});

test("with no model, a new session says how to set one up", async () => {
  const box = await sandbox();
  await expect((await editor(box, { flags: [] })).open()).rejects.toThrow("No model is set up");
});

test("behind ssh, the folder that the command changed to stands in for the client's, but never the home folder", async () => {
  const box = await sandbox(inTurn(bash("touch made")));
  box.env.SSH_CONNECTION = "set";
  const wish = { cwd: "/the/clients/folder", mcpServers: [] };
  await expect((await editor(box)).agent.request("session/new", wish)).rejects.toThrow("cd FOLDER && posy acp");
  mkdirSync(box.path("remote"));
  const client = await editor(box, { cwd: box.path("remote") });
  await client.thread((await client.agent.request("session/new", wish)).sessionId).prompt("Make the file");
  expect(box.has("remote/made")).toBe(true);
});
