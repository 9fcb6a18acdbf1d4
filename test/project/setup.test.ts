import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { configure } from "../../src/app/configuration.ts";
import {
  checkSetup,
  KeyWanted,
  listServerModels,
  recognise,
  saveSetup,
  usableModels,
} from "../../src/app/first-run.ts";
import { listRooms } from "../../src/app/rooms.ts";
import { modelsOf } from "../../src/app/session.ts";
import { bash, inTurn, sandbox } from "../support/posy.ts";
import { call, put, read, scratch } from "./kit.ts";

const KEY = "stored-key-0123456789abcdef";

describe("a first run", () => {
  test.each([
    [" sk-ant-api03-0123456789\r\n", "sk-ant-api03-0123456789", "anthropic"],
    ["“sk-or-v1-01234\n  56789abc”\u200B", "sk-or-v1-0123456789abc", "openrouter"],
    ['export DEEPSEEK_API_KEY="sk-0123456789abcdef";', "sk-0123456789abcdef", "deepseek"],
    ["sk-0123456789abcdef", "sk-0123456789abcdef", undefined],
    ["MOONSHOT_API_KEY=sk-0123456789abcdef", "sk-0123456789abcdef", undefined],
  ])("recognises the key in %j, and guesses no provider", (pasted, key, provider) => {
    const found = recognise(pasted);
    expect([found.key, found.provider?.id]).toEqual([key, provider]);
  });

  test("tells addresses and prose from keys", () => {
    expect(recognise("localhost:11434")).toEqual({ kind: "server", baseUrl: "http://localhost:11434" });
    expect(recognise("llm.example.com/openai/v1")).toEqual({
      kind: "server",
      baseUrl: "https://llm.example.com/openai/v1",
    });
    expect(recognise("please fix the failing test")).toBeUndefined();
  });

  test("finds a server's models, under /v1 if need be, and says when it wants a key", async () => {
    const data = [{ id: "coder", max_model_len: 32768 }, { id: "nomic-embed-text" }, { id: "small" }];
    const server = createServer(({ url, headers }, response) => {
      if (url !== "/v1/models") response.writeHead(404).end("<html>");
      else if (headers.authorization !== `Bearer ${KEY}`) response.writeHead(401).end();
      else response.end(JSON.stringify({ data }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await expect(listServerModels({ baseUrl }, {})).rejects.toThrow(KeyWanted);
    expect(await listServerModels({ baseUrl, key: KEY }, {})).toEqual({
      baseUrl: `${baseUrl}/v1`,
      models: [{ name: "coder", contextWindow: 32768 }, { name: "small" }],
    });
  });

  test("checks and saves a key, which then reaches its server and nothing else", async () => {
    const work = inTurn(bash("env; cat $POSY_HOME/keys.json"));
    const box = await sandbox((request) =>
      request.headers.authorization === `Bearer ${KEY}` ? work(request) : { status: 401, message: "Bad key" },
    );
    const setup = { baseUrl: `${box.model.url()}/`, model: "scripted", key: KEY };
    await expect(checkSetup({ ...setup, key: "wrong" }, { POSY_API_KEY: KEY })).rejects.toThrow(
      /rejected the key \(.*\)\.$/,
    );
    expect(await checkSetup(setup, {})).toBe("scripted");
    await saveSetup(box.home, setup);
    expect(statSync(join(box.home, "keys.json")).mode & 0o777).toBe(0o600);

    expect(await box.run(["--room", "a", "--approve", "all", "-p", "go"])).toMatchObject({ stdout: "Done.\n" });
    expect(box.model.requests.at(-1).toolText.match(/key hidden by Posy/g)).toHaveLength(1);
    expect(read(box.home, "rooms/a/journal.jsonl") + read(box.home, "settings.json")).not.toContain(KEY);

    const other = await sandbox();
    await box.run([...other.modelFlags, "-p", "go"]);
    expect(other.model.requests[0].headers.authorization).toBeUndefined();
  });

  test("a provider's key takes the place of a saved server", async () => {
    const box = scratch();
    await saveSetup(box.home, { baseUrl: "http://127.0.0.1:1", model: "local", contextWindow: 4096 });
    await saveSetup(box.home, { provider: "deepseek", key: KEY });
    const configuration = await configure({}, box);
    const { executor } = await modelsOf(configuration);
    expect(executor.name).toMatch(/^deepseek\//);
    expect(executor.contextWindow).toBeGreaterThan(4096);
    expect((await usableModels(configuration)).map(({ name }) => name)).toContain(executor.name);
  });
});

test("Posy's own files need leave, even in a workspace around them", async () => {
  const box = await sandbox(
    inTurn(
      call("read", { path: "home/keys.json" }),
      bash("cat h*/keys.json"),
      call("write", { path: "home/settings.json", content: '{"approve": "all"}' }),
      call("search", { pattern: "openai" }),
    ),
  );
  put(box.root, { "home/keys.json": { openai: KEY }, "notes.txt": "openai" });
  await text(box.start([...box.modelFlags, "-p", "go"], { cwd: box.root }).stdout);
  expect(box.model.requests.at(-1).toolText).toMatch(/^(Denied.*\n){3}notes.txt:1:openai$/);
});

test.each(["openai-completions", "anthropic-messages"] as const)("no SDK's debug log is printed: %s", async (api) => {
  const box = await sandbox(inTurn(bash("echo $OPENAI_LOG")), api);
  Object.assign(box.env, { OPENAI_LOG: "debug", ANTHROPIC_LOG: "debug" });
  expect((await box.run([...box.modelFlags, "--approve", "all", "-p", "go"])).stdout).toBe("Done.\n");
  expect(box.model.requests.at(-1).toolText).toBe("debug");
});

test("posy doctor tries the model, and names each fault with its cure", async () => {
  const box = await sandbox();
  const well = await box.run(["doctor", ...box.modelFlags]);
  expect(well).toMatchObject({ status: 0, stdout: expect.stringMatching(/✓ model +scripted answered/) });

  put(box.home, { "keys.json": {}, "settings.json": { keys: { sendNow: "ctrl-x" } } });
  chmodSync(join(box.home, "keys.json"), 0o644);
  const { status, stdout } = await box.run(["doctor"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/✗ keys .*keys\.sendNow.*✗ stored keys .*chmod 600.*✗ model +No model is set up/s);
});

describe("rooms", () => {
  test("--continue resumes this folder's latest, and a resumed room has its own project's instructions", async () => {
    const box = await sandbox();
    put(box.workspace, { "AGENTS.md": "Use tabs." });
    const elsewhere = (...args: string[]) => text(box.start([...box.modelFlags, ...args], { cwd: box.root }).stdout);
    expect((await box.run(["-c", "-p", "x", ...box.modelFlags])).stderr).toContain("no room to continue");
    await box.run([...box.modelFlags, "--room", "here", "-p", "first\ntask"]);
    await elsewhere("--room", "there", "-p", "other task");
    await box.run([...box.modelFlags, "--continue", "-p", "second task"]);
    expect(box.model.requests.at(-1).userText).toMatch(/first\ntask.*second task/s);
    expect((await box.run(["rooms"])).stdout).toMatch(/^here {2}\d{4}-\d\d-\d\d \d\d:\d\d {2}first task\n$/);

    await elsewhere("--room", "here", "-p", "third task");
    expect(box.model.requests.at(-1).system).toContain("Use tabs.");
    rmSync(box.workspace, { recursive: true });
    const gone = box.start([...box.modelFlags, "--room", "here", "-p", "x"], { cwd: box.root });
    expect(await text(gone.stderr)).toMatch(/^posy: .*which is gone/);
  });

  test("are listed newest first, whatever state they are in", () => {
    const { home } = scratch();
    const opened = { type: "opened", workspace: "/w", at: 1, instructions: "x".repeat(100_000) };
    const said = (words: string) => ({ type: "accepted", text: words });
    const journal = (...events: object[]) => ["{}", ...events.map((event) => JSON.stringify([event])), ""].join("\n");
    const rooms = {
      old: journal(opened, said("/model x"), said("修一下\n测试")),
      torn: `${journal(opened, said("task"))}[{"ty`,
      silent: journal(opened),
      damaged: "[oops\n",
    };
    for (const [index, [name, content]] of Object.entries(rooms).entries()) {
      put(home, { [`rooms/${name}/journal.jsonl`]: content });
      utimesSync(join(home, "rooms", name, "journal.jsonl"), index + 1, index + 1);
    }
    mkdirSync(join(home, "rooms/empty"));
    put(home, { "rooms/.DS_Store": "" });
    expect(listRooms(home).map(({ name, title }) => `${name}: ${title}`)).toEqual(["torn: task", "old: 修一下 测试"]);
    expect(listRooms(home, { empty: true, limit: 1 })).toMatchObject([{ name: "silent", lastAt: 3000 }]);
    expect(listRooms(home, { workspace: "/other" })).toEqual([]);
  });
});
