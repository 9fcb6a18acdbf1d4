import { expect, test } from "vitest";
import { z } from "zod";
import { defineTool, PosyError } from "../../src/library/index.ts";
import { until } from "../support/posy.ts";
import { call, heldTool, roomWith } from "./rooms.ts";

async function running(definition) {
  const held = heldTool(definition);
  const { room, box } = await roomWith([call("migrate")], { tools: [held.tool] });
  const outcomes = [];
  room.on("call-ended", ({ outcome }) => outcomes.push(outcome));
  const task = room.run("Migrate the database");
  const context = await held.running;
  const redirect = () => room.say("use staging", { as: { kind: "redirect" } });
  return { room, box, task, context, outcomes, redirect, finish: held.finish };
}

test("a redirect cancels a tool that allows it, and the model is shown how far it got", async () => {
  const { room, box, task, context, outcomes, redirect } = await running({ interrupt: "cancel" });
  context.print("table 1 of 4");
  context.progress(0.25);
  expect(room.status()).toMatch(/migrate.*25%.*table 1 of 4/s);
  await redirect();
  await task;
  expect(outcomes).toEqual(["interrupted"]);
  expect((await box.heard("use staging")).toolText).toContain("table 1 of 4");
});

test.each([
  ["by default a tool is left to finish", {}, undefined],
  ["a tool that is nearly done is left to finish", { interrupt: "cancel" }, 0.95],
])("%s", async (_name, definition, progress) => {
  const { box, task, context, outcomes, redirect, finish } = await running(definition);
  context.progress(progress);
  await redirect();
  expect(context.signal.aborted).toBe(false);
  finish();
  await task;
  expect(outcomes).toEqual(["done"]);
  expect((await box.heard("use staging")).toolText).toContain('{"migrated":3}');
});

test("a flood of output costs a few events, and a percentage is not taken for a fraction", async () => {
  const { room, task, context, finish } = await running({});
  const tails = [];
  room.on("output", ({ tail }) => tails.push(tail));
  for (let line = 0; line < 20_000; line++) context.print(`line ${line}`);
  await until(() => tails.at(-1).endsWith("line 19999\n"));
  expect(tails.length).toBeLessThan(4);
  expect(() => context.progress(45)).toThrow("a fraction from 0 to 1, not 45");
  finish();
  await task;
});

test.each([
  ["Zod", z.object({ count: z.number() })],
  ["JSON Schema", { type: "object", properties: { count: { type: "number" } }, required: ["count"] }],
])("parameters in %s are shown to the model, and a call that does not fit never runs", async (_name, parameters) => {
  const ran = [];
  const tool = defineTool({ name: "count", description: "Counts.", parameters, run: (args) => void ran.push(args) });
  const { room, box } = await roomWith([call("count", { count: "two" }), call("count", { count: 2 })], {
    tools: [tool],
  });
  await room.run("Count");
  const { body, toolText } = box.model.requests.at(-1);
  expect(body.tools.at(-1).function.parameters.properties).toEqual({ count: { type: "number" } });
  expect(toolText).toMatch(/Bad arguments\. count: .*number/);
  expect(ran).toEqual([{ count: 2 }]);
});

test("a tool that throws fails its call, and the turn goes on", async () => {
  const tool = defineTool({
    name: "fetch",
    description: "Fetches.",
    run: () => Promise.reject(new Error("No route.")),
  });
  const { room, box } = await roomWith([call("fetch")], { tools: [tool] });
  expect(await room.run("Fetch")).toMatchObject({ outcome: "done" });
  expect(box.model.requests.at(-1).toolText).toContain("No route.");
});

test.each([
  [{}, "edits", 0],
  [{}, "ask", 1],
  [{ readOnly: true }, "ask", 0],
  [{ needsApproval: true }, "edits", 1],
  [{ needsApproval: async ({ to }) => to === "prod" }, "edits", 1],
  [{ needsApproval: ({ to }) => to === "staging" }, "edits", 0],
])("a tool with %j under approve: %s is asked about %i times", async (definition, approve, times) => {
  const tool = defineTool({ name: "ship", description: "Ships.", run: () => "Shipped.", ...definition });
  const { room } = await roomWith([call("ship", { to: "prod" })], { tools: [tool], approve });
  expect((await room.run("Ship")).denied).toEqual(Array(times).fill('ship {"to":"prod"}'));
});

test.each([
  [{ name: "has space" }, "definition.name: must be 1 to 64 letters"],
  [{ run: undefined }, "definition.run: must be a function"],
  [{ interrupt: "kill" }, "definition.interrupt"],
  [{ readonly: true }, 'Did you mean "readOnly"?'],
  [{ parameters: z.string() }, "must describe an object"],
  [{ parameters: { path: z.string() } }, "must describe an object"],
  [{ parameters: z.object({ when: z.date() }) }, "cannot be written as a JSON Schema"],
])("a bad definition says what is wrong (%#)", (fault, message) => {
  const define = () => defineTool({ name: "a", description: "A.", run() {}, ...fault });
  expect(define).toThrow(PosyError);
  expect(define).toThrow(message);
});
