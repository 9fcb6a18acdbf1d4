import { execFileSync } from "node:child_process";
import { statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { APIS, type Reply } from "../support/model-server.ts";
import { bash, inTurn, isAlive, sandbox, until } from "../support/posy.ts";
import { call, put, read } from "./kit.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\n";
const edit = (path: string, old_text: string, new_text: string) => call("edit", { path, old_text, new_text });

async function talk(box: Awaited<ReturnType<typeof sandbox>>, flags?: string[]) {
  const posy = await box.rpc(flags);
  return {
    ...posy,
    ask: async (words: string) => (await posy.event("reply", { remark: posy.say(words) })).text,
    order: (words: string, more = {}) => posy.idleAfter(posy.say(words, { as: { kind: "delegate" }, ...more })),
  };
}

async function working(files: Record<string, string>, ...replies: Reply[]) {
  const box = await sandbox(inTurn(...replies));
  put(box.workspace, files);
  return { box, posy: await talk(box) };
}

describe("/undo", () => {
  test("goes back a turn at a time, byte for byte and across a restart, and the executor is told", async () => {
    const original = `\uFEFF${LINES.replaceAll("\n", "\r\n")}`;
    const second = [
      edit("a.txt", "two", "2"),
      edit("a.txt", "2", "II"),
      call("write", { path: "new/b.txt", content: "b" }),
    ];
    const { box, posy } = await working({ "a.txt": original }, edit("a.txt", "one", "1"), { text: "Done." }, ...second);
    await posy.order("first");
    await posy.order("second");
    expect(await posy.ask("/undo")).toMatch(/a\.txt.*\n.*b\.txt/);
    expect([read(box.path("a.txt")), box.has("new/b.txt")]).toEqual([original.replace("one", "1"), false]);

    await posy.kill();
    const again = await talk(box);
    await again.ask("/undo");
    expect(read(box.path("a.txt"))).toBe(original);
    expect(await again.ask("/undo")).toMatch(/no|nothing/i);
    await again.order("third");
    expect((await box.heard("third")).userText).toContain("undid your last edits");
  });

  test("never overwrites the user's later changes", async () => {
    const names = ["apart", "same", "linked"];
    const { box, posy } = await working(
      { apart: LINES, same: LINES, linked: LINES, target: "theirs" },
      ...names.map((name) => edit(name, "one", "1")),
      call("write", { path: "made", content: "draft" }),
    );
    await posy.order("go");
    put(box.workspace, { apart: LINES.replace("one", "1").replace("seven", "mine"), same: "mine\n", made: "mine" });
    execFileSync("rm", [box.path("linked")]);
    symlinkSync("target", box.path("linked"));
    const report = await posy.ask("/undo");
    expect(["apart", "same", "made", "target"].map((name) => read(box.path(name)))).toEqual([
      LINES.replace("seven", "mine"),
      "mine\n",
      "mine",
      "theirs",
    ]);
    expect(read(/\/\S+versions\/\w+/.exec(report)[0])).toBe(LINES);
  });

  test("is refused while the executor works", async () => {
    const { box, posy } = await working({ a: LINES }, edit("a", "one", "1"), bash("sleep 60"));
    posy.say("go", { as: { kind: "delegate" } });
    await posy.event("call-started", { title: "sleep 60" });
    await posy.ask("/undo");
    expect(read(box.path("a"))).toContain("1\n");
  });
});

test("/diff shows the executor's edits outside git, and all that is uncommitted inside it, index untouched", async () => {
  const { box, posy } = await working({ a: LINES }, edit("a", "two", "二"));
  await posy.order("go");
  expect(await posy.ask("/diff")).toContain("-two\n+二");

  const git = (...args: string[]) => execFileSync("git", args, { cwd: box.workspace, env: box.env, stdio: "pipe" });
  git("init");
  git("add", "a");
  git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "a");
  expect(await posy.ask("/diff")).not.toContain("@@");
  put(box.workspace, { a: "mine\n", "新.txt": "new\n" });
  const index = statSync(box.path(".git/index")).mtimeMs;
  expect(await posy.ask("/diff")).toMatch(/\+mine.*b\/新\.txt.*\+new/s);
  expect(statSync(box.path(".git/index")).mtimeMs).toBe(index);
});

test("/model and /effort hold from the next request, and in the resumed room until an option says otherwise", async () => {
  const box = await sandbox();
  box.modelFlags.length = 0;
  put(box.home, { "settings.json": { baseUrl: box.model.url(), model: "first", contextWindow: 30_000 } });
  const posy = await talk(box);
  posy.say("/model second");
  posy.say("/model reception tiny");
  posy.say("/effort high");
  await posy.order("one");
  expect((await box.heard("one")).body).toMatchObject({ model: "second", reasoning_effort: "high" });
  await posy.kill();

  for (const [flags, expected] of [
    [[], /second.*30,?000.*high.*tiny/s],
    [["--model", "third"], /third.*tiny/s],
    [[], /first.*tiny/s],
  ] as const) {
    const resumed = await talk(box, [...flags]);
    expect(await resumed.ask("/model")).toMatch(expected);
    await resumed.kill();
  }
});

test("/model refuses a name that it cannot use, and keeps the model", async () => {
  const box = await sandbox();
  box.modelFlags.length = 0;
  put(box.home, { "keys.json": { deepseek: "dummy-key-0123456789" } });
  const posy = await talk(box);
  expect(await posy.ask("/model deepseek-flsh")).toMatch(/Unknown model.*deepseek\/deepseek-flash/);
  expect(await posy.ask("/model anthropic")).toContain("There is no key");
  expect(posy.events.filter(({ type }) => type === "models-changed")).toEqual([]);
});

test("the user's own command asks no leave, starts no turn, is told to the executor, and can be stopped", async () => {
  const box = await sandbox();
  const posy = await talk(box, ["--approve", "ask"]);
  expect(await posy.ask("!touch made; echo 你好; exit 3")).toMatch(/你好.*3/s);
  expect([box.has("made"), box.model.requests]).toEqual([true, []]);

  posy.say(`!${box.slow("mine")}`);
  const pid = await box.pidOf("mine");
  posy.say("go", { as: { kind: "delegate" } });
  expect((await box.heard("go")).userText).toContain("你好");
  posy.say("/stop");
  await until(() => !isAlive(pid));
  await posy.event("shell-ended", { outcome: "interrupted" });
});

describe("images", () => {
  test.each(APIS)("reach the model with a remark made in mid-work: %s", async (api) => {
    const replies: Reply[] = [];
    const box = await sandbox((request) => inTurn(...replies.splice(0, 1))(request), api);
    replies.push(bash(box.slow("work")));
    const posy = await talk(box);
    posy.say("go", { as: { kind: "delegate" } });
    await box.pidOf("work");
    const remark = posy.say("like this", {
      as: { kind: "supplement" },
      images: [{ data: `data:image/png;base64,${PNG}` }],
    });
    await posy.event("receipt", { remark });
    put(box.workspace, { "work.end": "" });
    expect(JSON.stringify((await box.heard("like this")).body)).toContain(PNG);
    expect(box.model.violations).toEqual([]);
  });

  test("that are none are refused, and a model that cannot see does not spoil the room", async () => {
    const box = await sandbox(({ body }) =>
      JSON.stringify(body).includes(PNG) ? { status: 400, message: "image input is not supported" } : { text: "Done." },
    );
    const posy = await talk(box);
    await posy.event("error", { id: posy.say("look", { images: [{ data: btoa("plain text") }] }) });
    await posy.order("look", { images: [{ data: PNG }] });
    await posy.event("images-dropped");
    await posy.order("in words, then");
    await posy.event("turn-ended", { outcome: "done" });
  });
});
