import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Reply } from "../support/model-server.ts";
import { bash, inTurn, isAlive, sandbox, until } from "../support/posy.ts";

async function withSlowCommand() {
  const replies: Reply[] = [];
  const box = await sandbox(() => replies.shift() ?? { text: "Done." });
  replies.push(bash(`echo run >> runs; ${box.slow("job")}`));
  return box;
}

describe("a room", () => {
  it.each(["SIGKILL", "SIGTERM"] as const)(
    "after %s keeps its remarks, leaves no process, and reruns nothing",
    async (signal) => {
      const box = await withSlowCommand();
      const first = await box.rpc();
      first.say("build the project");
      const pid = await box.pidOf("job");
      await first.event("accepted", { remark: first.say("also add a unit test") });
      await first.kill(signal);
      await until(() => !isAlive(pid));

      const second = await box.rpc();
      expect((await second.event("announced")).text).toContain("unfinished work: build the project (1 unread)");
      expect(box.model.requests).toHaveLength(1);
      await second.idleAfter(second.say("continue"));
      expect(box.model.requests.at(-1)?.userText).toMatch(/build the project.*also add a unit test/s);
      expect([readFileSync(box.path("runs"), "utf8"), box.model.violations]).toEqual(["run\n", []]);
    },
  );

  it("loses no acknowledged remark and stays valid, wherever the kill falls", async () => {
    const box = await sandbox(({ entries }) =>
      entries.length % 5 === 4 ? { text: "Done." } : bash("true", "echo hello"),
    );
    const acknowledged: string[] = [];
    for (const events of [3, 10, 25, 45, 70]) {
      const posy = await box.rpc();
      posy.child.stdout.on("data", () => posy.events.length > events && posy.child.kill("SIGKILL"));
      const timer = setInterval(() => posy.say(`order ${crypto.randomUUID()}`, { as: { kind: "supplement" } }), 7);
      await until(() => posy.child.signalCode);
      clearInterval(timer);
      acknowledged.push(...posy.events.filter(({ type }) => type === "accepted").map(({ text }) => text));
    }
    const posy = await box.rpc();
    posy.say("the last order", { as: { kind: "supplement" } });
    const { userText } = await box.heard("the last order");
    expect(acknowledged.filter((text) => userText.split(text).length !== 2)).toEqual([]);
    expect([acknowledged.length > 4, box.model.violations]).toEqual([true, []]);
  });

  it("is refused to a second Posy", async () => {
    const box = await sandbox();
    await box.rpc();
    expect(await box.run(["rpc", "--room", "test", ...box.modelFlags])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("already open in another Posy"),
    });
  });

  it("is bound to its workspace, wherever it is resumed from, and says so if that is gone", async () => {
    const box = await sandbox(inTurn(bash("touch here")));
    await (await box.rpc()).kill();
    const elsewhere = await box.rpc(undefined, { cwd: box.root });
    await elsewhere.idleAfter(elsewhere.say("make a file"));
    expect(box.has("here")).toBe(true);
    await elsewhere.kill();

    rmSync(box.workspace, { recursive: true });
    await expect(box.rpc(undefined, { cwd: box.root })).rejects.toThrow(/which is gone/);
  });

  it.runIf(process.platform === "linux")(
    "on a full disk says so, acknowledges nothing, still stops, and catches up once there is room",
    async () => {
      const box = await withSlowCommand();
      const posy = await box.rpc();
      posy.say("build the project");
      const pid = await box.pidOf("job");
      const limitFileSize = (bytes: string) =>
        execFileSync("prlimit", ["--pid", String(posy.child.pid), `--fsize=${bytes}:`]);
      limitFileSize(String(statSync(join(box.home, "rooms/test/journal.jsonl")).size + 10));

      const remark = posy.say("also add a unit test");
      expect((await posy.event("error")).message).toMatch(/disk is full/);
      posy.say("stop");
      await until(() => !isAlive(pid));
      expect(posy.events.filter(({ type }) => type === "accepted")).toHaveLength(1);

      limitFileSize("unlimited");
      await posy.event("accepted", { remark });
      await posy.event("stopped");
    },
  );

  it("stored in format 1 opens whole and goes on", async () => {
    const box = await sandbox();
    const stored = readFileSync(new URL("../fixtures/rooms/format-1.jsonl", import.meta.url), "utf8");
    mkdirSync(join(box.home, "rooms/test"), { recursive: true });
    writeFileSync(join(box.home, "rooms/test/journal.jsonl"), stored.replaceAll("/project", box.workspace));

    const posy = await box.rpc();
    await posy.idleAfter(posy.say("@main continue"));
    const texts = box.model.requests.at(-1)?.userText;
    expect(texts).toMatch(
      /Notes so far.*don't push.*别跑这个，改跑 pnpm build.*also add a unit test.*update the changelog/s,
    );
    expect(texts).not.toContain("a withdrawn remark");
    expect(box.model.violations).toEqual([]);
  });
});
