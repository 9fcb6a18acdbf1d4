import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { installedAgents } from "../../src/app/agents.ts";
import { withoutAgents } from "../support/hide-agents.ts";
import { sandbox } from "../support/posy.ts";
import { drive } from "./drive.ts";
import { provide, SUBJECTS, stage } from "./subjects.ts";

const [claude, codex, qwen, opencode] = [
  SUBJECTS["ACP with steering and receipts"],
  SUBJECTS["ACP with steering"],
  SUBJECTS["ACP that pulls"],
  SUBJECTS["ACP with a second prompt"],
];

it.each([
  [{ FAKE_MODE: "bypassPermissions" }, "default", claude],
  [{ FAKE_MODE: "plan" }, undefined, claude],
  [{ FAKE_MODE: "yolo" }, "default", qwen],
  [{ FAKE_MODE: "one-of-a-later-version" }, undefined, qwen],
  [{ FAKE_MODE: "agent" }, "read-only", codex],
  [{ FAKE_MODE: "permission-profile:no-secrets" }, undefined, codex],
  [{ FAKE_MODE: "agent", INITIAL_AGENT_MODE: "agent" }, undefined, codex],
])("leaves only a mode that is known to be looser: %j gives %s", async (variables, mode, subject) => {
  const { env, begin, kept } = await drive(subject);
  Object.assign(env, variables);
  await begin();
  expect(kept("mode")).toBe(mode);
});

it.each([
  ["no rule of its own", "", "default", false],
  ["an ask rule", "ask-rule", "default", true],
  ["the mode that denies", "", "dontAsk", true],
])("under %s, Claude Code's call is judged as it should be", async (_, fault, defaultMode, wantsPerson) => {
  const { env, root, replies, run, begin, message, asked } = await drive(claude);
  env.FAKE_FAULT = fault;
  mkdirSync(join(root, ".claude"));
  writeFileSync(join(root, ".claude/settings.json"), JSON.stringify({ permissions: { defaultMode } }));
  replies.push(run(": edit"), run("true"));
  await (await begin()).prompt(message("go"));
  expect(asked).toMatchObject([
    { kind: "edit", wantsPerson },
    { kind: "command", wantsPerson },
  ]);
});

it("puts to the user an edit that another Posy is set to ask about", async () => {
  const { replies, flags, rpc, has } = await stage(SUBJECTS["posy acp"]);
  replies.push({ calls: [{ tool: "write", args: { path: "note.txt", content: "hi\n" } }] });
  const posy = await rpc(["--executor", `${flags[1]} --approve ask`]);
  const remark = posy.say("write the note");
  const { step, consent } = await posy.event("approval-asked");
  expect([consent.preview, has("note.txt")]).toEqual([expect.stringContaining("+hi"), false]);
  posy.send({ type: "approve", id: step, decision: "once" });
  await posy.idleAfter(remark);
  expect(has("note.txt")).toBe(true);
});

it("makes opencode ask, and repeats the user's own rules after that, in their order", async () => {
  const { env, begin, kept } = await drive(opencode);
  env.OPENCODE_CONFIG_CONTENT = '{"model": "theirs"} // a note';
  env.FAKE_CONFIG = JSON.stringify({
    permission: {
      "*": "allow",
      bash: { "git *": "allow", "git push*": "deny" },
      "web*": "deny",
      edit: { "secrets/*": "***" },
    },
    agent: { careful: { permission: { bash: "deny" } } },
  });
  await begin();
  const { model, agent } = JSON.parse(kept("started").env.OPENCODE_CONFIG_CONTENT);
  expect(model).toBe("theirs");
  expect(JSON.stringify(agent.build.permission)).toBe(
    '{"bas?":{"*":"ask","git *":"allow","git push*":"deny"},"webfetc?":{"*":"deny"},"edi?":{"*":"ask","secrets/*":"deny"}}',
  );
  expect(Object.entries(agent.careful.permission["bas?"]).at(-1)).toEqual(["*", "deny"]);
  expect(Object.keys(agent.plan.permission)).toEqual(["bas?", "webfetc?"]);
  expect(agent.title).toBeUndefined();
});

it("does not start an opencode whose rules it cannot learn", async () => {
  const room = await drive(opencode);
  provide(room, "opencode", "/bin/sh -c 'echo Bad config >&2; exit 1'");
  await expect(room.begin()).rejects.toThrow(/would not tell its rules.*\nBad config$/);
});

it("passes on the editor's MCP servers, and names those that the agent cannot take", async () => {
  const url = "http://127.0.0.1:1/";
  const servers = [
    { name: "local", command: "server", args: [], env: [] },
    { name: "new", type: "http" as const, url, headers: [] },
    { name: "old", type: "sse" as const, url, headers: [] },
  ];
  const acp = await drive(codex);
  await acp.begin({ servers });
  expect(acp.kept("started").mcpServers).toEqual(servers.slice(0, 2));
  expect(acp.reported("news")).toMatchObject([{ text: expect.stringMatching(/^Codex cannot take .*: old\.$/) }]);
  const pi = await drive(SUBJECTS["Pi's RPC"]);
  await pi.begin({ servers });
  expect(pi.reported("news")).toMatchObject([{ text: expect.stringContaining("local, new, old") }]);
});

it("keeps this machine's agents from the tests, and its other programs not", async () => {
  const box = await sandbox();
  expect(installedAgents(box.env)).toEqual([]);
  for (const program of ["claude", "pi", "other"]) provide(box, program, "false");
  const PATH = withoutAgents(join(box.root, "bin"), box.root);
  expect([installedAgents({ PATH }), existsSync(join(PATH, "other"))]).toEqual([[], true]);
});
