import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { bash, inTurn, sandbox } from "../support/posy.ts";

const KEY = "sk-test-0123456789abcdef";

describe("by default", () => {
  it("reads and edits in the workspace go ahead, and a command that may change things asks first", async () => {
    const write = { tool: "write", args: { path: "a.txt", content: "hello" } };
    const box = await sandbox(inTurn({ calls: [write] }, bash("ls", "ls; rm a.txt")));
    const posy = await box.rpc([]);
    const task = posy.say("tidy up");
    const { step, title } = await posy.event("approval-asked");
    expect([title, box.has("a.txt")]).toEqual(["ls; rm a.txt", true]);

    posy.send({ type: "approve", id: step, decision: "once" });
    await posy.idleAfter(task);
    expect(box.has("a.txt")).toBe(false);
  });

  it("a file outside the workspace is read neither by the executor unasked nor by reception", async () => {
    const read = { calls: [{ tool: "read", args: { path: "../private.txt" } }] };
    const box = await sandbox(({ toolText }) => (toolText ? { text: "No." } : read));
    writeFileSync(box.path("../private.txt"), "private words");
    const posy = await box.rpc([]);
    posy.say("look around");
    expect((await posy.event("approval-asked")).consent.kind).toBe("outside");
    await posy.event("reply", { remark: posy.say("what is in that file?", { as: { kind: "question" } }) });
    expect(JSON.stringify(box.model.requests)).not.toContain("private words");
  });

  it("--approve all does not outlast the opening that it was given for", async () => {
    const box = await sandbox(inTurn(bash("touch x")));
    await (await box.rpc(["--approve", "all"])).kill();
    const posy = await box.rpc([]);
    posy.say("make a file");
    expect((await posy.event("approval-asked")).title).toBe("touch x");
  });

  it("a key reaches neither commands, the model's messages, events nor the journal, and stored files are the user's alone", async () => {
    const box = await sandbox(inTurn(bash("env; cat .env; seq 100000")));
    Object.assign(box.env, { POSY_API_KEY: KEY, OPENAI_API_KEY: `${KEY}-other` });
    writeFileSync(box.path(".env"), `TOKEN=${KEY}\n`);
    const posy = await box.rpc();
    await posy.idleAfter(posy.say(`check that ${KEY} is set`));

    const request = box.model.requests.at(-1);
    expect(request?.headers.authorization).toBe(`Bearer ${KEY}`);
    expect(request?.toolText).toContain("TOKEN=[key hidden");
    expect(request?.toolText).not.toContain("API_KEY");
    const journal = readFileSync(join(box.home, "rooms/test/journal.jsonl"), "utf8");
    expect(JSON.stringify([request?.body, posy.events, journal])).not.toContain(KEY);

    const stored = ["", ...readdirSync(box.home, { recursive: true, encoding: "utf8" })];
    expect(stored.filter((name) => statSync(join(box.home, name)).mode & 0o077)).toEqual([]);
  });
});

describe("an executor that works in parallel", () => {
  it("gets a worktree with the uncommitted changes, and its result merges as reported", async () => {
    const box = await sandbox(inTurn(bash("cp draft.txt final.txt")));
    execFileSync("git", ["init", "--quiet"], { cwd: box.workspace, env: box.env });
    writeFileSync(box.path("draft.txt"), "uncommitted");
    const posy = await box.rpc();
    await posy.idleAfter(posy.say("@alice finish the draft"));
    expect(box.has("final.txt")).toBe(false);

    execFileSync("sh", ["-c", (await posy.event("collected")).result.merge], {
      cwd: box.workspace,
      env: box.env,
      stdio: "pipe",
    });
    expect(readFileSync(box.path("final.txt"), "utf8")).toBe("uncommitted");
  });
});
