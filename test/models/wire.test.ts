import { afterEach, describe, expect, test, vi } from "vitest";
import { type AssistantMessage, callsOf, type Message, textOf } from "../../src/protocol/model.ts";
import { APIS } from "../support/model-server.ts";
import { answerOf, BASH, failureOf, modelAt, served, serverFor, user } from "./served.ts";

afterEach(() => vi.unstubAllEnvs());

const LS = { tool: "bash", args: { command: "ls 文件" } };

const resultsOf = (message: AssistantMessage): Message[] =>
  callsOf(message).map(({ id, tool }) => ({ role: "tool", callId: id, tool, text: "a.txt", failed: false }));

describe.each(APIS)("%s", (api) => {
  test("streams text, and returns calls and usage", async () => {
    const usage = { input: 70, output: 9, cacheRead: 30 };
    const { server, model } = await served(api, () => ({ thinking: "Hmm.", text: "好的 ok", calls: [LS, LS], usage }));
    const deltas: string[] = [];
    const outcome = await model.complete(
      { system: "Be brief.", tools: [BASH], messages: [user("Look")] },
      { signal: new AbortController().signal, onText: (delta) => deltas.push(delta) },
    );
    expect(deltas).toEqual(["好的 ", "ok"]);
    expect(outcome).toMatchObject({
      message: { parts: [{ type: "thinking", text: "Hmm." }, { type: "text", text: "好的 ok" }, LS, LS] },
      usage: { ...usage, cost: 0 },
    });
    expect(server.requests).toMatchObject([
      { model: "scripted", system: "Be brief.", tools: ["bash"], userText: "Look" },
    ]);
  });

  test("sends thinking back to the model that wrote it, and to no other", async () => {
    const { server, model } = await served(api, () => ({ thinking: "Pondering", calls: [LS] }));
    const stored = JSON.parse(JSON.stringify((await answerOf(model)).message));
    const history = [user("Hello"), stored, ...resultsOf(stored)];
    await answerOf(model, history);
    await answerOf(await modelAt(server.url(api), { api, model: "other" }), history);
    const [, same, other] = server.requests.map(({ body }) => JSON.stringify(body));
    expect(same).toContain("Pondering");
    expect(same).toContain(api === "openai-completions" ? "reasoning_content" : "signature-1");
    expect(other).not.toMatch(/Pondering|signature-1/);
  });

  test.each(APIS)("its history goes on over %s", async (next) => {
    const { server, model } = await served(api, () => ({ thinking: "Hmm.", text: "Looking", calls: [LS, LS] }));
    const { message } = await answerOf(model);
    await answerOf(await modelAt(server.url(next), { api: next }), [user("Hello"), message, ...resultsOf(message)]);
    expect(server.requests[1].entries.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "tool"]);
  });

  test.each([{}, { text: " \n" }, { thinking: "Only this" }])("the empty answer %j is not sent back", async (reply) => {
    const { server, model } = await served(api, () => reply);
    await answerOf(model, [user("Hello"), (await answerOf(model)).message, user("Well?")]);
    expect(server.requests[1].entries).toEqual([user("Hello"), user("Well?")]);
  });

  test.each(['{"command": "rm -r /tm', "[1]"])("marks a call with the arguments %s as malformed", async (args) => {
    const { model } = await served(api, () => ({ calls: [{ tool: "bash", args }] }));
    const { message } = await answerOf(model);
    expect(callsOf(message)[0].malformed).toEqual(expect.any(String));
    await answerOf(model, [user("Hello"), message, ...resultsOf(message)]);
  });

  test("says when the output limit cut an answer", async () => {
    const { model } = await served(api, () => ({ text: "Half", cut: true }));
    const { cut, message } = await answerOf(model);
    expect([cut, textOf(message)]).toEqual([true, "Half"]);
  });

  test("sends POSY_API_KEY as Posy, and nothing from the process's environment", async () => {
    for (const name of ["OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_AUTH_TOKEN"]) vi.stubEnv(name, "leak");
    for (const name of ["OPENAI", "ANTHROPIC"]) vi.stubEnv(`${name}_CUSTOM_HEADERS`, "Authorization: leak\nX-A: leak");
    const others = { OPENAI_API_KEY: "leak", ANTHROPIC_API_KEY: "leak" };
    const { server, model } = await served(api, () => ({ text: "Hi" }), { env: { ...others, POSY_API_KEY: "mine\n" } });
    await answerOf(model);
    await answerOf(await modelAt(server.url(api), { api }, others));
    const [keyed, keyless] = server.requests.map(({ headers }) => headers);
    expect(keyed).toMatchObject(
      api === "anthropic-messages" ? { "x-api-key": "mine" } : { authorization: "Bearer mine" },
    );
    expect(keyed["user-agent"]).toMatch(/^posy\/\d/);
    expect(keyless.authorization ?? keyless["x-api-key"]).toBeUndefined();
    expect(JSON.stringify([keyed, keyless])).not.toContain("leak");
  });

  test("an abort midway ends the attempt and its connection, and the next request works", async () => {
    const { server, model } = await served(api, ({ userText }) =>
      userText === "Wait" ? { hang: true, text: "So" } : {},
    );
    const stop = new AbortController();
    const onText = vi.fn(() => stop.abort());
    const outcome = await model.complete(
      { system: "", tools: [], messages: [user("Wait")] },
      { onText, signal: stop.signal },
    );
    expect(outcome.ok).toBe(false);
    await expect.poll(() => server.requests[0].closed).toBe(true);
    await answerOf(model);
    expect(onText).toHaveBeenCalledOnce();
  });

  test("an abort before the first byte ends the attempt, and one before the start sends nothing", async () => {
    const stop = new AbortController();
    const { server, model } = await served(api, () => {
      stop.abort();
      return { hang: true };
    });
    const request = { system: "", tools: [], messages: [user("Wait")] };
    expect((await model.complete(request, { signal: stop.signal })).ok).toBe(false);
    expect((await model.complete(request, { signal: stop.signal })).ok).toBe(false);
    await expect.poll(() => server.requests.map(({ closed }) => closed)).toEqual([true]);
  });

  test.each([undefined, "Well"])("the watchdog ends a stream that stalls after %s", async (text) => {
    const { server, model } = await served(api, () => ({ hang: true, text }), { stallMs: 300 });
    expect(await failureOf(model)).toEqual({
      kind: "transient",
      message: expect.stringContaining("nothing for 0.3 s"),
    });
    await expect.poll(() => server.requests.every(({ closed }) => closed)).toBe(true);
  });

  test("takes a base URL with a trailing slash, or with the whole path", async () => {
    const server = await serverFor(() => ({}));
    const path = {
      "openai-completions": "/chat/completions",
      "openai-responses": "/responses",
      "anthropic-messages": "/v1",
    };
    for (const end of ["/", path[api]]) await answerOf(await modelAt(server.url(api) + end, { api }));
    expect(server.requests).toHaveLength(2);
  });
});

test("calls with no id, or with the same one, can still be answered", async () => {
  const calls = ["", "", "same", "same"].map((id) => ({ ...LS, id }));
  const { server, model } = await served("anthropic-messages", () => ({ calls }));
  const { message } = await answerOf(model);
  await answerOf(model, [user("Hello"), message, ...resultsOf(message)]);
  expect(server.requests[1].entries.filter(({ role }) => role === "tool")).toHaveLength(4);
});

test("a small context window leaves the model room to answer", async () => {
  const long = [user("word ".repeat(3000))];
  const openai = await served("openai-completions", () => ({}), { contextWindow: 8192 });
  await answerOf(openai.model, long);
  expect(Object.keys(openai.server.requests[0].body).join()).not.toMatch(/max_/);
  const anthropic = await served("anthropic-messages", () => ({}), { contextWindow: 8192 });
  await answerOf(anthropic.model, long);
  expect(anthropic.server.requests[0].body.max_tokens).toBe(2048);
});

test("for Anthropic, remarks share the message of the results before them, and follow those", async () => {
  const { server, model } = await served("anthropic-messages", () => ({ calls: [LS, LS] }));
  const { message } = await answerOf(model);
  await answerOf(model, [user("Hello"), message, ...resultsOf(message), user("Use pnpm"), user("And hurry")]);
  const { messages } = server.requests[1].body;
  expect(messages).toHaveLength(3);
  expect(messages[2].content).toMatchObject([
    { type: "tool_result" },
    { type: "tool_result" },
    { text: "Use pnpm" },
    { text: "And hurry", cache_control: { type: "ephemeral" } },
  ]);
});
