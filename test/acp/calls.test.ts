import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import xterm from "@xterm/headless";
import { expect, test } from "vitest";
import { bash, inTurn, isAlive, POSY, sandbox, until } from "../support/posy.ts";
import { editor } from "./editor.ts";

const call = (tool: string, args: object) => ({ calls: [{ tool, args }] });

async function asking(...replies) {
  const box = await sandbox(inTurn(...replies));
  const client = await editor(box, { flags: [...box.modelFlags, "--approve", "ask"] });
  const thread = await client.open();
  return { box, client, thread, prompt: thread.prompt("Make the files") };
}

test("edits come as diffs of absolute paths, one a hunk, and reads with their place", async () => {
  const name = "笔记 one.txt";
  const box = await sandbox(
    inTurn(
      call("write", { path: "new.txt", content: "no line end" }),
      call("edit", { path: name, old_text: "mark", new_text: "MARK", all: true }),
      call("read", { path: name, offset: 3 }),
    ),
  );
  writeFileSync(box.path(name), `mark\n${"same\n".repeat(20)}mark\n`);
  const thread = await (await editor(box)).open();
  await thread.prompt("Make the changes");
  const [path, context] = [box.path(name), "same\n".repeat(3)];
  expect(thread.calls()).toMatchObject([
    { kind: "edit", content: [{ type: "diff", path: box.path("new.txt"), oldText: null, newText: "no line end" }] },
    {
      status: "completed",
      content: [
        { type: "diff", path, oldText: `mark\n${context}`, newText: `MARK\n${context}` },
        { type: "diff", path, oldText: `${context}mark\n`, newText: `${context}MARK\n` },
      ],
    },
    { kind: "read", locations: [{ path, line: 3 }] },
  ]);
});

test("a diff too long to keep whole is still shown, and output cannot break out of its block", async () => {
  const box = await sandbox(
    inTurn(
      call("write", { path: "big.txt", content: "a long line\n".repeat(20_000) }),
      bash("printf '```\\n# \\033[31mhi'"),
    ),
  );
  const thread = await (await editor(box)).open();
  await thread.prompt("Make the changes");
  const [written, printed] = thread.calls().map(({ content }) => content[0].content.text);
  expect(written).toMatch(/^```diff\n.*\+a long line.*left out/s);
  expect(printed).toBe("````\n```\n# hi\n````");
});

test("an edit is approved with its diff in view, and always allowing it covers the next", async () => {
  const writes = ["a", "b"].map((path) => call("write", { path, content: "hi\n" }));
  const { box, client, prompt } = await asking(...writes);
  const { toolCall, options, choose } = await client.permission();
  expect(toolCall).toMatchObject({
    status: "pending",
    content: [{ type: "diff", newText: "hi\n" }, { type: "content" }],
  });
  expect(options.map(({ kind }) => kind)).toEqual(["allow_once", "allow_always", "reject_once"]);
  expect(box.has("a")).toBe(false);
  choose(options[1].optionId);
  await prompt;
  expect([box.has("a"), box.has("b"), client.permissions.length]).toEqual([true, true, 1]);
});

test.each(["deny", "no such option"])("choosing %j refuses the call, and the turn goes on", async (optionId) => {
  const { box, client, thread, prompt } = await asking(bash("touch made"));
  (await client.permission()).choose(optionId);
  expect(await prompt).toEqual({ stopReason: "end_turn" });
  expect([box.has("made"), thread.calls()[0]._meta.posy.state]).toEqual([false, "denied"]);
});

test("a cancelled permission ends the turn, even before the cancel itself arrives", async () => {
  const { box, client, prompt } = await asking(bash("touch made"));
  (await client.permission()).cancel();
  expect(await prompt).toEqual({ stopReason: "cancelled" });
  expect([box.has("made"), box.model.requests.length]).toEqual([false, 1]);
});

test("a correction withdraws the question, and a late yes starts nothing", async () => {
  const { box, client, thread, prompt } = await asking(bash("npm install; touch made"));
  const permission = await client.permission();
  await Promise.all([thread.prompt("no, use pnpm instead"), prompt]);
  await until(() => permission.signal.aborted);
  permission.choose("once");
  await thread.prompt("/status");
  expect([box.has("made"), thread.calls()[0]._meta.posy.state]).toEqual([false, "not-started"]);
});

test("a thread that is loaded again is asked its open question again", async () => {
  const { box, client, thread, prompt } = await asking(bash("touch made"));
  const stale = await client.permission();
  await client.load(thread.sessionId, "session/resume");
  const fresh = await client.permission(1);
  stale.cancel();
  fresh.choose("once");
  expect([await prompt, box.has("made")]).toEqual([{ stopReason: "end_turn" }, true]);
});

test.each(["built-in", "outside"])(
  "the editor's MCP servers serve the %s executor, and end with the session",
  async (kind) => {
    const box = await sandbox(({ tools, toolText }) => {
      const tool = tools.find((name) => name.includes("__env"));
      return tool && !toolText ? call(tool, { name: "FRUIT" }) : { text: toolText || "." };
    });
    const inner = [process.execPath, POSY, "acp", ...box.modelFlags].join(" ");
    const client = await editor(box, kind === "outside" ? { flags: ["--executor", inner, "--approve", "all"] } : {});
    const args = [fileURLToPath(new URL("../mcp/server.mjs", import.meta.url))];
    const env = [{ name: "FRUIT", value: "plum" }];
    const thread = await client.open([{ name: "My orchard", command: process.execPath, args, env }]);
    await expect.poll(() => thread.prompt("@main Look up the fruit").then(() => thread.text())).toContain("FRUIT=plum");
    const pids = readFileSync(box.path("pids"), "utf8").trim().split(/\s+/).map(Number);
    await client.agent.request("session/close", { sessionId: thread.sessionId });
    await until(() => !pids.some(isAlive));
  },
);

test("with --executor, another agent gains reception: status, a correction, approvals and diffs", async () => {
  const box = await sandbox((request) => script(request));
  const script = inTurn(bash(box.slow("a")), call("write", { path: "a.txt", content: "hi\n" }));
  const inner = [process.execPath, POSY, "acp", ...box.modelFlags].join(" ");
  const client = await editor(box, { flags: ["--executor", inner] });
  const thread = await client.open();
  const first = thread.prompt("Run the tests");
  (await client.permission()).choose("once");
  const pid = await box.pidOf("a");
  await until(
    () => JSON.stringify(thread.calls()[0].content).includes("tick-") && thread.calls().at(-1).status === "in_progress",
  );

  await thread.prompt("how far along?");
  expect(thread.text()).toContain("main: running");
  await Promise.all([thread.prompt("no, use pnpm instead"), first]);
  expect(isAlive(pid)).toBe(false);
  expect(thread.text()).toMatch(/Done\.$/);
  expect(thread.calls().at(-1)).toMatchObject({
    kind: "edit",
    content: [{ path: box.path("a.txt"), newText: "hi\n" }],
  });
});

test("an editor that asks for terminals sees a command's output in one, once, with its exit code", async () => {
  const box = await sandbox((request) => script(request));
  const script = inTurn(bash(`seq 2000; ${box.slow("a")}; exit 3`));
  const client = await editor(box, { capabilities: { _meta: { terminal_output: true } } });
  const thread = await client.open();
  const prompt = thread.prompt("Run the tests");
  const written = () =>
    thread
      .updates()
      .map(({ _meta }) => _meta?.terminal_output?.data ?? "")
      .join("");
  await until(() => written().includes("tick-2"));
  writeFileSync(box.path("a.end"), "");
  await prompt;

  const screen = new xterm.Terminal({ convertEol: true, scrollback: 5000, allowProposedApi: true });
  await new Promise((done) => screen.write(written(), done));
  const lines = Array.from({ length: screen.buffer.active.length }, (_, row) =>
    screen.buffer.active.getLine(row).translateToString(true),
  );
  expect(lines.join("\n")).toBe(box.model.requests.at(-1).toolText);
  const { terminal_id } = thread.updates("tool_call")[0]._meta.terminal_info;
  expect(thread.calls()).toMatchObject([
    {
      content: [{ type: "terminal", terminalId: terminal_id }],
      _meta: { terminal_exit: { terminal_id, exit_code: 3 } },
    },
  ]);
});

test.for([false, true])("the user's own command shows its output as it runs (terminals: %s)", async (terminals) => {
  const box = await sandbox();
  const thread = await (await editor(box, { capabilities: { _meta: { terminal_output: terminals } } })).open();
  const prompt = thread.prompt(`!${box.slow("a")}; exit 3`);
  await until(() => JSON.stringify(thread.updates("tool_call_update")).includes("tick-2"));
  expect(thread.calls()).toMatchObject([{ kind: "execute", status: "in_progress" }]);
  writeFileSync(box.path("a.end"), "");
  await prompt;
  const ending = terminals ? { _meta: { terminal_exit: { exit_code: 3 } } } : { content: [] };
  expect(thread.calls()).toMatchObject([{ status: "failed", ...ending }]);
  expect(thread.text().includes("tick-2")).toBe(!terminals);
});
