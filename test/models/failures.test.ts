import { describe, expect, test } from "vitest";
import { APIS, type Reply } from "../support/model-server.ts";
import { listen, portOf } from "./listen.ts";
import { failureOf, modelAt, served, serverFor } from "./served.ts";

const KEY = "sk-a-long-secret";

const CASES: [string, Reply, string, RegExp][] = [
  ["a rate limit", { status: 429, message: "Too many tokens per minute" }, "transient", /limiting your rate/],
  ["a server error", { status: 500, message: "Oops" }, "transient", /failed \(HTTP 500: Oops\)/],
  ["a proxy's error page", { status: 502, body: "<html>Bad gateway</html>" }, "transient", /\(HTTP 502\)/],
  ["a dropped stream", { drop: true, text: "Half" }, "transient", /broke off/],
  ["a wrong key", { status: 401, message: `Bad: ${KEY}` }, "fatal", /rejected the key in POSY_API_KEY.*Bad: \[key\]/],
  ["a wrong key as a 400", { status: 400, message: "API key not valid." }, "fatal", /rejected the key/],
  ["a forbidden model", { status: 403 }, "fatal", /denied access.*POSY_API_KEY/],
  ["an unknown model", { status: 404, message: "model 'scripted' not found" }, "fatal", /no model "scripted".*--model/],
  ["a spent quota", { status: 429, body: '{"error":{"code":"insufficient_quota"}}' }, "fatal", /quota.*Top it up/],
  ["a spent balance", { status: 402 }, "fatal", /out of credit/],
  ["a bad request", { status: 400, message: `\x1b[2Jno\n${"x".repeat(9000)}` }, "fatal", /400: \[2Jno x{300,400}…\)/],
  ["a long prompt", { status: 400, message: "prompt is too long: 9 tokens > 8 maximum" }, "overflow", /\/compact/],
  ["a large body", { status: 413, body: "" }, "overflow", /context window/],
  ["llama.cpp's full window", { status: 500, message: "Context size has been exceeded." }, "overflow", /window/],
  ["a cut at the window's end", { text: "So", cut: true, usage: { input: 127_990 } }, "overflow", /window/],
];

describe.each(APIS)("%s", (api) => {
  test.each(CASES)("%s is diagnosed after one request", async (_, reply, kind, message) => {
    const { server, model } = await served(api, () => reply, { env: { POSY_API_KEY: KEY } });
    expect(await failureOf(model)).toEqual({ kind, message: expect.stringMatching(message) });
    expect(server.requests).toHaveLength(1);
  });

  test("a server that is not running is unreachable", async () => {
    const { server, model } = await served(api, () => ({}));
    await server.close();
    expect(await failureOf(model)).toEqual({
      kind: "unreachable",
      message: expect.stringMatching(/Cannot reach http:\/\/127.*ECONNREFUSED.*server is running/),
    });
  });

  test("a connection that is dropped unanswered is worth another try", async () => {
    const server = await listen((request) => request.socket.destroy());
    expect((await failureOf(await modelAt(`http://127.0.0.1:${portOf(server)}`, { api }))).kind).toBe("transient");
  });

  test("a web page in place of a stream points at the base URL", async () => {
    const { model } = await served(api, () => ({ status: 200, headers: { "content-type": "text/html" }, body: "<p>" }));
    expect(await failureOf(model)).toEqual({ kind: "fatal", message: expect.stringMatching(/text\/html.*--base-url/) });
  });

  test("an error inside a stream is worth another try", async () => {
    const body = 'event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}\n\n';
    const { model } = await served(api, () => ({
      status: 200,
      headers: { "content-type": "text/event-stream" },
      body,
    }));
    expect(await failureOf(model)).toEqual({ kind: "transient", message: expect.stringContaining("Overloaded") });
  });

  test("a redirect is reported and not followed", async () => {
    const elsewhere = await serverFor(() => ({}));
    const location = `${elsewhere.url()}/chat/completions`;
    const { model } = await served(api, () => ({ status: 307, headers: { location } }));
    expect(await failureOf(model)).toEqual({ kind: "fatal", message: expect.stringContaining(location) });
    expect(elsewhere.requests).toEqual([]);
  });
});

test("a base URL that lacks /v1 is given back with it", async () => {
  const server = await serverFor(() => ({}));
  const { message } = await failureOf(await modelAt(new URL(server.url()).origin));
  expect(message).toContain(`try --base-url ${server.url()}`);
});

test("a server that wants a key says where to put it", async () => {
  const { model } = await served("openai-completions", () => ({ status: 401 }));
  expect((await failureOf(model)).message).toMatch(/wants a key.*Set POSY_API_KEY/);
});

test.each([
  [{ headers: { "retry-after": "2" } }, 2000],
  [{ headers: { "retry-after": "0" } }, 0],
  [{ headers: { "retry-after": "2", "retry-after-ms": "1500.2" } }, 1501],
  [{ headers: { "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" } }, 0],
  [{ headers: { "retry-after": "soon" } }, undefined],
  [{ body: '{"error":{"message":"You exceeded your current quota","details":[{"retryDelay": "7s"}]}}' }, 7000],
])("%j asks for a wait of %s ms", async (reply, expected) => {
  const { model } = await served("openai-completions", () => ({ status: 429, ...reply }));
  const { kind, retryAfterMs } = await failureOf(model);
  expect([kind, retryAfterMs]).toEqual(["transient", expected]);
});

test("Retry-After may be a date", async () => {
  const headers = { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() };
  const { model } = await served("anthropic-messages", () => ({ status: 529, headers }));
  expect(((await failureOf(model)).retryAfterMs ?? 0) / 3_600_000).toBeCloseTo(1, 1);
});
