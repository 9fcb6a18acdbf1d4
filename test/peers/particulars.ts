import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { stage } from "../agents/subjects.ts";
import { isAlive, until } from "../support/posy.ts";
import type { PeerName } from "./peers.ts";
import { subjectOf } from "./subjects.ts";

type Write = (path: string, content: string) => { tool: string; args: object | string };

const WRITES: Record<PeerName, Write> = {
  claude: (file_path, content) => ({ tool: "Write", args: { file_path, content } }),
  codex: (path, content) => ({
    tool: "exec",
    args: `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+${content}*** End Patch`)}))`,
  }),
  pi: (path, content) => ({ tool: "write", args: { path, content } }),
  gemini: (file_path, content) => ({ tool: "write_file", args: { file_path, content } }),
  qwen: (file_path, content) => ({ tool: "write_file", args: { file_path, content } }),
  opencode: (filePath, content) => ({ tool: "write", args: { filePath, content } }),
};

/** What only a real agent can show: that Posy has read its ways rightly. */
export function particulars(name: PeerName) {
  const subject = subjectOf(name);

  /** Under Posy's default, an edit is either put to the user or made. */
  async function expectEdit({ replies, path, has, open }: Awaited<ReturnType<typeof stage>>, asks: boolean) {
    replies.push({ calls: [WRITES[name](path("note.txt"), "hello\n")] });
    const posy = await open("edits");
    const remark = posy.say("write the note");
    await (asks ? posy.event("approval-asked") : posy.idleAfter(remark));
    expect(has("note.txt")).toBe(!asks);
  }

  it("edit: asks with a diff before it writes, and reads what was said meanwhile", async () => {
    const { env, replies, run, path, has, open, steps } = await stage(subject);
    delete env.INITIAL_AGENT_MODE;
    replies.push({ calls: [WRITES[name](path("note.txt"), "hello\n")] }, run("sleep 0.5"));
    const posy = await open("ask");
    posy.say("write the note");
    const { step, consent } = await posy.event("approval-asked");
    expect(consent.preview).toContain("+hello");
    expect(has("note.txt")).toBe(false);
    const remark = posy.say("also add a test for it");
    await posy.event("receipt", { remark });
    posy.send({ type: "configure", approve: "all" });
    posy.send({ type: "approve", id: step, decision: "once" });
    await posy.idleAfter(remark);
    expect(readFileSync(path("note.txt"), "utf8")).toBe("hello\n");
    expect(await posy.event("call-ended", { step })).toMatchObject({ outcome: "done" });
    expect(steps().findIndex(({ userText }) => userText.includes("also add a test")) < 3).toBe(subject.steers);
  });

  it.runIf(name === "opencode").each([
    ["a denied tool", { permission: { edit: "deny" } }],
    ["a denied pattern", { permission: { edit: { "*note.txt": "deny" } } }],
    ["a denial of all else", { permission: { "*": "deny", bash: "allow" } }],
    ["a tool that is switched off", { tools: { write: false } }],
    [
      "a rule in megabytes of settings",
      { agent: { long: { prompt: "x ".repeat(2e6) } }, permission: { edit: "deny" } },
    ],
    ["its plan agent", { default_agent: "plan" }],
  ])("own rules: keeps to %s, though Posy allows everything", async (_, rules) => {
    const { replies, run, path, has, open } = await stage(subject);
    writeFileSync(path("opencode.json"), JSON.stringify(rules));
    replies.push({ calls: [WRITES[name](path("note.txt"), "hello\n")] }, run("touch went-on"));
    const posy = await open("all");
    await posy.idleAfter(posy.say("write the note"));
    expect([has("note.txt"), has("went-on")]).toEqual([false, true]);
  });

  it.runIf(name === "opencode").each([
    ["allows an edit that no rule speaks of", {}, false],
    ["puts an edit to the user if a rule says to ask", { edit: "ask" }, true],
  ])("own rules: %s", async (_, permission, asks) => {
    const room = await stage(subject);
    writeFileSync(room.path("opencode.json"), JSON.stringify({ permission }));
    await expectEdit(room, asks);
  });

  it.runIf(name === "claude").each([
    ["allows an edit that no rule speaks of", {}, false],
    ["makes no edit unasked in the mode that denies what is not listed", { defaultMode: "dontAsk" }, true],
    ["puts to the user what a rule says to ask", { ask: ["Edit(note.txt)"] }, true],
  ])("own rules: %s", async (_, permissions, asks) => {
    const room = await stage(subject);
    mkdirSync(join(room.root, ".claude"));
    writeFileSync(join(room.root, ".claude/settings.json"), JSON.stringify({ permissions }));
    await expectEdit(room, asks);
  });

  it("pause: holds the command, which finishes after continue", async () => {
    const { replies, run, slow, path, has, pidOf, open } = await stage(subject);
    replies.push(run(slow("build")));
    const posy = await open();
    posy.say("run the build");
    const pid = await pidOf("build");
    await posy.event("call-started");
    posy.say("pause");
    await until(() => /\) [TD] /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
    writeFileSync(path("build.end"), "");
    await posy.idleAfter(posy.say("continue"));
    expect(has("build.done")).toBe(true);
  });

  // With no sign-in, opencode turns to free models of its own.
  it.skipIf(name === "opencode")("signed out: says how to sign in, and keeps the task", async () => {
    const room = await stage(subject);
    const { env, root, open } = room;
    for (const variable of Object.keys(env)) if (variable.endsWith("_KEY")) delete env[variable];
    for (const file of [".codex/config.toml", ".pi/agent/models.json"]) rmSync(join(root, file), { force: true });
    const posy = await open();
    posy.say("run the build");
    const { text } = await posy.event("announced", { about: "failed" });
    expect(text).toContain("is not signed in. To sign in, run");
    await posy.kill("SIGTERM");

    subject.setUp(room, room.model.url(subject.api));
    (await open()).say("continue");
    await room.heard("run the build");
  });

  it.runIf(name === "codex")("a command that it leaves running becomes a job, which a stop ends", async () => {
    const { replies, run, slow, pidOf, open } = await stage(subject);
    replies.push(run(slow("server")));
    const posy = await open();
    posy.say("start the server");
    const pid = await pidOf("server");
    await posy.event("call-started");
    await posy.idleAfter(posy.say("also add a test for it"));
    await posy.event("call-ended", { outcome: "backgrounded" });
    expect(isAlive(pid)).toBe(true);
    posy.send({ type: "stop", scope: "session" });
    await posy.event("stopped");
    expect(isAlive(pid)).toBe(false);
  });
}
