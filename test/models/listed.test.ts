import { expect, test } from "vitest";
import { findModel, listedEndpoint } from "../../src/models/catalog.ts";
import { PROVIDERS } from "../../src/models/providers.ts";
import { RemoteModel } from "../../src/models/remote-model.ts";
import { callsOf, type Message } from "../../src/protocol/model.ts";
import type { Api, Script } from "../support/model-server.ts";
import { listen, portOf } from "./listen.ts";
import { answerOf, failureOf, serverFor, user } from "./served.ts";

/** A model from the catalog, with all its settings but its address. */
async function listedAt(name: string, urlFor: (api: Api) => string) {
  const listing = await findModel(name, "executor", []);
  const endpoint = listedEndpoint(listing, { [listing.provider.keyVariable]: "dummy" });
  const spec = { ...endpoint.spec, baseUrl: urlFor(endpoint.spec.api as Api) };
  return { spec, model: new RemoteModel({ ...endpoint, spec }, {}) };
}

async function listed(name: string, script: Script) {
  const server = await serverFor(script);
  // Mistral's API is close enough to OpenAI's for the scripted server.
  const urlFor = (api: string) => server.url(api === "mistral-conversations" ? "anthropic-messages" : (api as Api));
  return { server, ...(await listedAt(name, urlFor)) };
}

const defaults = PROVIDERS.filter(({ id }) => id !== "google").flatMap(({ id, executor, reception }) => [
  `${id}/${executor}`,
  `${id}/${reception}`,
]);

test.each([...new Set(defaults)])("each request to %s extends the last", async (name) => {
  const { server, model } = await listed(name, () => ({ thinking: "Hmm.", calls: [{ tool: "bash", args: {} }] }));
  const history: Message[] = [user("Build it")];
  for (const remarks of [[], [user("Use pnpm")], [], []]) {
    const { message } = await answerOf(model, history);
    const [{ id, tool }] = callsOf(message);
    history.push(message, { role: "tool", callId: id, tool, text: "", failed: true }, ...remarks);
  }
  const sent = server.requests.map(({ body: { messages, input, system, tools } }) =>
    JSON.stringify([system, tools, messages ?? input], (key, value) => (key === "cache_control" ? undefined : value)),
  );
  for (const [index, earlier] of sent.slice(0, -1).entries()) {
    const opening = earlier.slice(0, -"]]".length);
    expect(sent[index + 1].slice(0, opening.length)).toBe(opening);
  }
  expect(JSON.stringify(server.requests[0].headers)).toContain("dummy");
});

test("prices an answer from the catalog", async () => {
  const { spec, model } = await listed("anthropic", () => ({ usage: { input: 1000, output: 200, cacheRead: 5000 } }));
  const dollars = (1000 * spec.cost.input + 200 * spec.cost.output + 5000 * spec.cost.cacheRead) / 1e6;
  expect(dollars).toBeGreaterThan(0);
  expect((await answerOf(model)).usage.cost).toBeCloseTo(dollars, 9);
});

test("a quick request reasons as little as the model allows", async () => {
  const optional = await listed("claude-haiku-4-5", () => ({}));
  await answerOf(optional.model);
  await answerOf(optional.model, undefined, { quick: true });
  expect(optional.server.requests.map(({ body }) => body.thinking.type)).toEqual(["enabled", "disabled"]);
  const always = await listed("groq/openai/gpt-oss-20b", () => ({}));
  await answerOf(always.model, undefined, { quick: true });
  expect(always.server.requests[0].body.reasoning_effort).toBe("low");
});

test("an answer that the conversation left no room for is an overflow", async () => {
  const { spec, model } = await listed("claude-haiku-4-5", () => ({ text: "I", cut: true }));
  expect((await failureOf(model, [user("four".repeat(spec.contextWindow))])).kind).toBe("overflow");
});

test("Google gets its key in its own header, and its signatures back", async () => {
  const call = { functionCall: { name: "bash", args: { command: "ls" } }, thoughtSignature: "c2lnbmVk" };
  const chunk = { candidates: [{ content: { role: "model", parts: [call] }, finishReason: "STOP" }] };
  const seen: { key: unknown; body: string }[] = [];
  const server = await listen(async (request, response) => {
    seen.push({ key: request.headers["x-goog-api-key"], body: (await request.toArray()).join("") });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\n`);
  });
  const { model } = await listedAt("google", () => `http://127.0.0.1:${portOf(server)}`);
  const { message } = await answerOf(model);
  const [{ id, tool, args }] = callsOf(message);
  expect(args).toEqual({ command: "ls" });
  await answerOf(model, [user("Hello"), message, { role: "tool", callId: id, tool, text: "a.txt", failed: false }]);
  expect(seen[1]).toEqual({ key: "dummy", body: expect.stringContaining('"thoughtSignature":"c2lnbmVk"') });
});
