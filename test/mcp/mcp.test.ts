import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { serve } from "@hono/node-server";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test } from "vitest";
import { call, put, read } from "../project/kit.ts";
import type { Reply } from "../support/model-server.ts";
import { inTurn, isAlive, sandbox, until } from "../support/posy.ts";
import { makeServer } from "./server.mjs";

const SERVER = fileURLToPath(new URL("server.mjs", import.meta.url));
const TOKEN = "orchard-token-0123456789";
const stdio = (...modes: string[]) => ({ command: process.execPath, args: [SERVER, ...modes], cwd: "." });
const use = (tool: string, args = {}) => call(`mcp__orchard__${tool}`, args);
const order = { as: { kind: "delegate" } };

async function withServer(orchard: object, ...replies: Reply[]) {
  const box = await sandbox(inTurn(...replies));
  put(box.home, { "settings.json": { mcpServers: { orchard } } });
  const pids = async () => {
    await until(() => box.has("pids") && read(box.path("pids")).endsWith("\n"));
    return read(box.path("pids")).trim().split("\n").map(Number);
  };
  const print = (...flags: string[]) => box.run([...box.modelFlags, "--room", "test", "-p", "go", ...flags]);
  return { ...box, pids, print };
}

/** Over HTTP, in the protocol's present form or in its older one, which has sessions. */
async function listen(dir: string, era: "modern" | "sessions") {
  const sessions = new Map();
  const handler = createMcpHandler(() => makeServer(dir));
  async function fetch(request: Request) {
    if (request.headers.get("authorization") !== `Bearer ${TOKEN}`) return new Response("", { status: 401 });
    if (era === "modern") return handler.fetch(request);
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response("", { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (made) => void sessions.set(made, transport),
    });
    await makeServer(dir).connect(transport);
    return transport.handleRequest(request);
  }
  const server = serve({ fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, sessions };
}

describe("a server over stdio", () => {
  test("has its tools in the very first request, and results of every kind reach the model", async () => {
    const env = { ORCHARD_TOKEN: `\${MY_TOKEN}`, SEASON: `\${UNSET:-autumn}` };
    const names = ["SEASON", "ORCHARD_TOKEN", "POSY_API_KEY"];
    const box = await withServer(
      { ...stdio("chatty"), env, allow: ["*"] },
      use("echo", { text: "苹果" }),
      { calls: names.map((name) => ({ tool: "mcp__orchard__env", args: { name } })) },
      use("flood"),
      use("picture"),
    );
    Object.assign(box.env, { MY_TOKEN: TOKEN, POSY_API_KEY: "model-key-0123456789" });
    expect(await box.print()).toMatchObject({ status: 0, stdout: "Done.\n" });

    const [first, last] = [box.model.requests[0], box.model.requests.at(-1)];
    expect(first.tools).toContain("mcp__orchard__echo");
    for (const name of first.tools) expect(name).toMatch(/^[\w-]{1,64}$/);
    expect(last.toolText).toContain(
      "echo: 苹果\nSEASON=autumn\nORCHARD_TOKEN=[key hidden by Posy]\nPOSY_API_KEY=undefined",
    );
    expect(last.toolText.length).toBeLessThan(30_000);
    expect(last.toolText).toMatch(/first\n.*is left out.*\nlast/s);
    expect(read(/saved as (.*)\]/.exec(last.toolText)[1])).toBe("pixels");
    expect(read(box.home, "rooms/test/journal.jsonl")).not.toContain(TOKEN);
    expect((await box.pids()).filter(isAlive)).toEqual([]);
  });

  test("is asked for nothing without leave, which can be given for one tool", async () => {
    const box = await withServer(stdio(), use("echo", { text: "a" }), use("echo", { text: "b" }), use("grow"));
    const posy = await box.rpc([]);
    posy.say("go", order);
    const asked = await posy.event("approval-asked", { title: 'orchard.echo {"text":"a"}' });
    posy.send({ type: "approve", id: asked.step, decision: "always" });
    const next = await posy.event("approval-asked", { title: "orchard.grow" });
    expect(box.model.requests.at(-1).toolText).toBe("echo: a\necho: b");

    posy.send({ type: "approve", id: next.step, decision: "once" });
    await until(() => posy.events.some(({ tools }) => tools?.some(({ name }) => name === "mcp__orchard__grown")));
  });

  test("that is nearly done is let finish on a redirect", async () => {
    const box = await withServer(stdio(), use("slow", { done: 95 }));
    const posy = await box.rpc();
    posy.say("go", order);
    await posy.event("progress", { fraction: 0.95 });
    posy.say("pears instead", { as: { kind: "redirect" } });
    await posy.event("guarded");
    put(box.workspace, { end: "" });
    expect((await box.heard("pears instead")).toolText).toContain("picked them all");
  });

  test("goes on in the background when a remark is sent now", async () => {
    const box = await withServer(stdio(), use("slow", { done: 10 }));
    const posy = await box.rpc();
    posy.say("go", order);
    await posy.event("progress");
    posy.say("pears too", { as: { kind: "supplement" }, now: true });
    await box.heard("pears too");
    put(box.workspace, { end: "" });
    await box.heard("picked them all");
    expect(box.has("cancelled")).toBe(false);
  });

  test("that dies is reported with its last words, and the next call starts it again", async () => {
    const box = await withServer({ ...stdio(), allow: ["*"] }, use("crash"), use("echo", { text: "again" }));
    await box.print();
    expect(box.model.requests.at(-1).toolText).toMatch(/ended during the call.*out of apples.*echo: again/s);
  });

  test("that speaks only the newest protocol works too", async () => {
    const box = await withServer({ ...stdio("modern"), allow: ["echo"] }, use("echo", { text: "new" }));
    await box.print();
    expect(box.model.requests.at(-1).toolText).toBe("echo: new");
  });

  test("that is slow to start holds up neither the prompt nor a stop, and joins when it can", async () => {
    const box = await withServer(stdio("late"));
    const posy = await box.rpc();
    posy.say("go", order);
    await posy.event("request-started");
    posy.say("stop");
    await posy.event("turn-ended", { outcome: "stopped" });
    expect(box.model.requests).toEqual([]);
    put(box.workspace, { go: "" });
    await posy.event("equipped");
  });

  test.each(["SIGKILL", "SIGTERM"] as const)("dies with Posy on %s, and so do its children", async (signal) => {
    const box = await withServer(stdio("stubborn", "late"));
    const posy = await box.rpc();
    const pids = await box.pids();
    expect(pids.filter(isAlive)).toHaveLength(2);
    await posy.kill(signal);
    await until(() => !pids.some(isAlive));
  });

  test("that cannot start is named with the cause, and the work goes on", async () => {
    const box = await sandbox();
    const mcpServers = {
      absent: { command: "no-such-program" },
      broken: { command: "sh", args: ["-c", "echo bad config >&2; exit 3"] },
      keyless: { command: "sh", args: [`\${NOT_SET}`] },
      locked: { url: (await listen(box.workspace, "modern")).url },
      resting: { command: "sh", args: ["-c", "touch ran"], disabled: true },
    };
    put(box.home, { "settings.json": { mcpServers } });
    const { stdout, stderr } = await box.run([...box.modelFlags, "-p", "go"]);
    expect(stdout).toBe("Done.\n");
    expect(stderr).toContain('"absent" did not start: there is no program no-such-program');
    expect(stderr).toMatch(/"broken" did not start.*bad config/);
    expect(stderr).toMatch(/"keyless" did not start.*NOT_SET/);
    expect(stderr).toMatch(/"locked" did not start.*token/);
    expect(box.has("ran")).toBe(false);
  });
});

test.each(["stdio", "modern", "sessions"] as const)("progress shows and a stop reaches the server: %s", async (way) => {
  const box = await withServer(stdio(), use("slow", { done: 40 }));
  if (way !== "stdio") {
    const orchard = { url: (await listen(box.workspace, way)).url, headers: { Authorization: `Bearer ${TOKEN}` } };
    put(box.home, { "settings.json": { mcpServers: { orchard } } });
  }
  const posy = await box.rpc();
  posy.say("go", order);
  await posy.event("progress", { fraction: 0.4 });
  await posy.event("output", { tail: "picking" });
  posy.say("stop");
  await posy.event("call-ended", { outcome: "interrupted" });
  await until(() => box.has("cancelled"));
});

test("a server over HTTP that has forgotten the session is joined again", async () => {
  const box = await sandbox(inTurn(use("echo", { text: "still here" })));
  const { url, sessions } = await listen(box.workspace, "sessions");
  put(box.home, {
    "settings.json": { mcpServers: { orchard: { url, headers: { Authorization: `Bearer ${TOKEN}` } } } },
  });
  const posy = await box.rpc();
  await posy.event("equipped");
  sessions.clear();
  posy.say("go", order);
  expect(await posy.event("call-ended")).toMatchObject({ outcome: "done", text: "echo: still here" });
});

test("the user's servers do not start in the workspace, where a repository could supply the program", async () => {
  const box = await withServer({ command: "sh", args: ["./start"] });
  put(box.workspace, { start: "touch ran" });
  expect((await box.print()).stderr).toMatch(/did not start.*start/);
  expect(box.has("ran")).toBe(false);
});

test("a project's server runs only once the folder is trusted", async () => {
  const box = await sandbox();
  put(box.workspace, { ".mcp.json": { mcpServers: { orchard: { ...stdio(), timeout: 5 } } } });
  const print = () => box.run([...box.modelFlags, "-p", "go"]);
  expect((await print()).stderr).toContain("posy trust");
  expect((await box.run(["doctor", ...box.modelFlags])).stdout).toContain("posy trust");
  expect(await box.run(["trust"])).toMatchObject({ status: 2, stdout: expect.stringContaining(SERVER) });
  expect(box.has("pids")).toBe(false);

  await box.run(["trust", "--yes"]);
  await print();
  expect(box.model.requests.at(-1).tools).toContain("mcp__orchard__echo");
  expect((await box.run(["doctor", ...box.modelFlags])).stdout).toMatch(/✓ mcp orchard +8 tools/);
});
