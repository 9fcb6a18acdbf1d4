import { expect, test } from "vitest";
import { kit } from "./kit.ts";

test("the specs are short", () => {
  expect(JSON.stringify(kit().tools.map(({ spec }) => spec)).length).toBeLessThan(4500);
});

test.for([
  ["bash", { cmd: "ls" }, "bash takes {command, background?}"],
  ["bash", { command: " " }, "command: must not be empty"],
  ["bash", { command: "x".repeat(200_000) }, "write it to a file"],
  ["read", { path: "f", offset: 1.5 }, "offset: must be a whole number"],
  ["read", "f", "expected object"],
  ["edit", { path: "f", old_text: "", new_text: "x" }, "use write"],
  ["job_kill", { job: "1234" }, "such as s12"],
  ["subagent", { name: "two words", task: "x" }, "one word"],
])("bad arguments to %s get advice (%#)", async ([tool, args, advice]) => {
  await expect(kit().inspect(tool, args)).rejects.toThrow(advice);
});

test.for([
  ["job_wait", { job: "s1", seconds: null }, { changes: false, request: { kind: "wait", job: "s1", seconds: 60 } }],
  ["job_kill", { job: "s1" }, { changes: true, request: { kind: "kill", job: "s1" } }],
  ["ask_user", { question: "Which?" }, { changes: false, request: { kind: "ask", question: "Which?" } }],
  ["subagent", { name: "小明", task: "Look", background: true }, { changes: true, detachable: true, background: true }],
])("%s is a request that the core can cancel, and needs no leave", async ([name, args, expected]) => {
  const t = kit();
  const traits = await t.inspect(name, args);
  expect(traits).toMatchObject({ interrupt: "cancel", request: {}, ...expected });
  expect([traits.consent, t.tools.find(({ spec }) => spec.name === name)?.run]).toEqual([undefined, undefined]);
});
