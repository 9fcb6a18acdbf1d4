import { expect, test } from "vitest";
import { loadTriage } from "../../src/library/triage.ts";

const triage = await loadTriage();
const busy = { task: "set up the project", running: "npm install" };

test("it reads one agent's context, none, or several agents'", () => {
  expect(triage.read("no, use pnpm instead", busy)).toMatchObject({ acts: [{ kind: "redirect" }], sure: true });
  expect(triage.read("不对，改用 pnpm", { running: "npm install" }).acts).toMatchObject([{ kind: "redirect" }]);
  expect(triage.read("Write the changelog").acts).toMatchObject([{ kind: "delegate" }]);
  const executors = [
    { name: "api", ...busy },
    { name: "docs", task: "write the guide" },
  ];
  expect(triage.read("docs, stop", { executors }).acts).toMatchObject([{ kind: "stop", target: "docs" }]);
});

test("it puts a remark to a model as plain chat messages, and makes nothing of a useless answer", async () => {
  const prompts = [];
  const answering = (answer) => async (prompt) => prompts.push(prompt) && answer;
  const verdict = await triage.consult("we're on bun", busy, answering('{"void":true,"acts":[{"kind":"redirect"}]}'));
  expect(verdict).toMatchObject({ acts: [{ kind: "redirect" }], sure: true, by: "model" });
  expect(prompts[0].messages.at(-1)).toEqual({ role: "user", content: expect.stringContaining("we're on bun") });
  expect(await triage.consult("we're on bun", busy, answering("I am not sure."))).toBeUndefined();
});

test("a correction holds for the instance that learnt it", async () => {
  const other = await loadTriage();
  other.learn("bananas", busy, [{ kind: "stop" }]);
  expect(other.read("bananas", busy)).toMatchObject({ acts: [{ kind: "stop" }], by: "user" });
  expect(triage.read("bananas", busy).by).not.toBe("user");
});

test("bad arguments say what is wrong", async () => {
  expect(() => triage.read(42)).toThrow("read: text: expected string, received number");
  expect(() => triage.read("hi", { runing: "x" })).toThrow('Did you mean "running"?');
  expect(() => triage.read("hi", { executors: [{}] })).toThrow("context.executors[0].name");
  expect(() => triage.learn("hi", busy, [])).toThrow("learn: acts");
  await expect(triage.consult("hi", busy, async () => ({ text: "{}" }))).rejects.toThrow("what ask returned");
});
