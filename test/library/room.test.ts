import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Agent, openRoom, PosyError } from "../../src/library/index.ts";
import { bash, isAlive, until } from "../support/posy.ts";
import { call, roomWith } from "./rooms.ts";

async function atWork() {
  const made = await roomWith((box) => [bash(box.slow("a"))], { approve: "all" });
  const task = made.room.run("Run the tests");
  return { ...made, task, pid: await made.box.pidOf("a"), finish: () => writeFileSync(made.box.path("a.end"), "") };
}

describe("talking", () => {
  test("a task runs to its answer, and its events can be followed", async () => {
    const { room, box } = await roomWith([call("write", { path: "a.txt", content: "hi" }), { text: "Written." }]);
    const [titles, types] = [[], []];
    room.on("call-started", ({ title }) => titles.push(title));
    const unsubscribe = room.subscribe(({ type }) => types.push(type));
    expect(await room.run("Write the file")).toEqual({ outcome: "done", text: "Written.", denied: [] });
    expect([titles, box.has("a.txt"), types.at(-1)]).toEqual([["Write a.txt"], true, "idle"]);
    unsubscribe();
    await room.say("/help");
    expect(types.at(-1)).toBe("idle");
  });

  test("a status question is answered without touching the work, and a correction ends the step", async () => {
    const { room, box, task, pid } = await atWork();
    await until(() => room.status().includes("tick-"));
    expect(await room.say("how far along?")).toMatchObject({ holders: [], reply: expect.stringContaining("tick-") });
    expect(isAlive(pid)).toBe(true);
    expect(await room.say("no, use pnpm instead")).toMatchObject({
      takenFor: [{ kind: "redirect" }],
      holders: ["main"],
    });
    expect(await task).toMatchObject({ outcome: "done" });
    expect(isAlive(pid)).toBe(false);
    await box.heard("use pnpm");
  });

  test.each([
    ["stop()", (room) => room.stop()],
    ["a typed stop", (room) => room.say("stop")],
  ])("%s resolves only once the command is dead", async (_name, stop) => {
    const { room, task, pid } = await atWork();
    await stop(room);
    expect(isAlive(pid)).toBe(false);
    expect(await task).toMatchObject({ outcome: "stopped" });
  });

  test("a pause ends run(), and idle() waits for the work that continue() takes up", async () => {
    const { room, box, task, finish } = await atWork();
    await room.stop({ scope: "pause" });
    expect(await task).toMatchObject({ outcome: "paused" });
    finish();
    void room.continue();
    await room.idle();
    expect(box.has("a.done")).toBe(true);
  });

  test("an unread remark can be withdrawn, but only once", async () => {
    const { room, box, task, finish } = await atWork();
    const { id } = await room.say("also update the changelog");
    await room.withdraw(id);
    await expect(room.withdraw(id)).rejects.toThrow(PosyError);
    finish();
    await task;
    expect(box.model.requests.at(-1).userText).not.toContain("changelog");
  });

  test("tasks given together each get their own answer", async () => {
    const { room } = await roomWith([{ text: "One." }, { text: "Two." }]);
    const results = await Promise.all([room.run("First task"), room.run("Second task")]);
    expect(results.map(({ text }) => text)).toEqual(["One.", "Two."]);
  });

  test.each(["!touch ran", "/undo the damage", "stop", "@other look"])("the task %j is only a task", async (task) => {
    const { room, box } = await roomWith();
    expect(await room.run(task)).toMatchObject({ outcome: "done" });
    await box.heard(task);
    expect(box.has("ran")).toBe(false);
  });

  test("a question ends run(), and the next remark answers it", async () => {
    const { room, box } = await roomWith([call("ask_user", { question: "Which port?" })]);
    expect(await room.run("Set up the server")).toMatchObject({ outcome: "question", text: "Which port?" });
    expect(await room.say("8080")).toMatchObject({ takenFor: [{ kind: "answer" }] });
    await room.idle();
    expect(JSON.stringify(box.model.requests.at(-1).entries)).toContain("8080");
  });

  test("a failed task rejects with its cause", async () => {
    const { room } = await roomWith([{ status: 401, message: "Bad key" }]);
    await expect(room.run("Do it")).rejects.toThrow(/key/i);
  });

  test("a notice stops nothing, whatever it says, and images go along with a task", async () => {
    const { room, box } = await roomWith();
    await room.notify("ci", "stop");
    await room.run("Look", { images: [{ data: Buffer.from("89504e470d0a1a0a0000", "hex") }] });
    expect(JSON.stringify((await box.heard("stop")).body)).toContain("data:image/png;base64,iVBORw0KGgo");
  });

  test("closing ends the work and every wait, and the room resumes by its name", async () => {
    const { room, open, task, pid } = await atWork();
    await expect(open({ name: room.name })).rejects.toThrow(/already open/);
    await room[Symbol.asyncDispose]();
    expect([isAlive(pid), (await task).outcome]).toEqual([false, "interrupted"]);
    await expect(room.say("hello")).rejects.toThrow("The room is closed.");
    const again = await open({ name: room.name });
    expect(again.history).toContainEqual(expect.objectContaining({ type: "accepted", text: "Run the tests" }));
  });
});

describe("a program's faults", () => {
  test("a listener that throws, or changes an event, harms neither the room nor other listeners", async () => {
    const { room, box, warnings } = await roomWith([bash("echo hi")]);
    room.on("responded", (event) => {
      event.message.parts.length = 0;
      throw new Error("oops");
    });
    room.on("idle", () => Promise.reject(new Error("later")));
    expect(await room.run("Say hi")).toMatchObject({ text: "Done." });
    expect(box.model.violations).toEqual([]);
    await expect
      .poll(() => [...new Set(warnings)])
      .toEqual(['A listener of "responded" failed: oops', 'A listener of "idle" failed: later']);
  });

  test("a command given from inside a listener is refused as truthfully as any other", async () => {
    const { room } = await roomWith();
    const refusal = new Promise((resolve) => room.on("idle", () => room.stop({ target: "nobody" }).catch(resolve)));
    await room.run("Do it");
    expect(String(await refusal)).toContain("nobody");
  });

  test.each([
    [{ workspce: "x" }, 'there is no "workspce". Did you mean "workspace"?'],
    [{ approve: true }, "options.approve: Invalid option"],
    [{ tools: [{ name: "x", run() {} }] }, "options.tools[0]: must be a tool. Make it with defineTool"],
    [{ model: { modelId: "x" } }, "options.model: must be a name, or {name, contextWindow, complete()}"],
    [{ executor: {} }, "options.executor: must be a name, a command, or {start()}"],
    [{ workspace: "/no/such/folder" }, "There is no folder /no/such/folder"],
    [{ name: "../up" }, "cannot name a room"],
    [{}, "No model is set up"],
  ])("openRoom(%j) says what is wrong", async (options, message) => {
    const { place } = await roomWith();
    const error = await openRoom({ ...place, ...options }).catch((error) => error);
    expect(error).toBeInstanceOf(PosyError);
    expect(error.message).toContain(message);
  });

  test("bad arguments to a method say what is wrong, and change nothing", async () => {
    const { room, box } = await roomWith();
    await expect(room.say(undefined)).rejects.toThrow("say: text: expected string, received undefined");
    await expect(room.say("  ")).rejects.toThrow(PosyError);
    await expect(room.say("hi", { as: "stop" })).rejects.toThrow("say: options.as: expected object");
    await expect(room.say("x".repeat(4_000_001))).rejects.toThrow(/4,?000,?000/);
    await expect(room.run("hi", { images: [{ data: "AAAA" }] })).rejects.toThrow(/image/);
    await expect(room.stop({ scope: "all" })).rejects.toThrow("stop: options.scope");
    await expect(room.notify("ci")).rejects.toThrow(/notify: .*text/);
    expect(() => room.on("idle")).toThrow("on: listener: must be a function");
    expect(box.model.requests).toEqual([]);
  });
});

describe("approvals", () => {
  test("with nobody to ask, a call that needs leave is denied, and the result says so", async () => {
    const { room, box } = await roomWith([bash("touch made")]);
    expect(await room.run("Make it")).toMatchObject({ denied: ["touch made"] });
    expect(box.has("made")).toBe(false);
  });

  test.each([
    ["once", true],
    ["deny", false],
    [true, false],
  ])("onApproval answering %j", async (answer, runs) => {
    const asked = [];
    const onApproval = async (approval) => asked.push(approval) && answer;
    const { room, box, warnings } = await roomWith([bash("touch made")], { onApproval });
    await room.run("Make it");
    expect(asked).toMatchObject([{ title: "touch made", executor: "main", kind: "command" }]);
    expect([box.has("made"), warnings.length]).toEqual([runs, answer === true ? 1 : 0]);
  });

  test("a stop withdraws the question, and a late yes starts nothing", async () => {
    let asked: { signal; answer };
    const onApproval = ({ signal }) => new Promise((answer) => (asked = { signal, answer }));
    const { room, box } = await roomWith([bash("touch made")], { onApproval });
    const task = room.run("Make it");
    await until(() => asked);
    await room.stop();
    expect(asked.signal.aborted).toBe(true);
    asked.answer("once");
    expect([(await task).outcome, box.has("made")]).toEqual(["stopped", false]);
  });
});

describe("parts of your own", () => {
  const modelOf = (complete) => ({ name: "mine", contextWindow: 50_000, complete });
  const saying = (text) => ({ ok: true, message: { role: "assistant", parts: [{ type: "text", text }] } });

  test("a model serves both roles, unless reception has one by name", async () => {
    const model = modelOf(async () => saying("Mine."));
    const { room, open, box } = await roomWith([], { model });
    expect(await room.run("Do it")).toMatchObject({ text: "Mine." });
    expect((await room.say("/model")).reply).toMatch(/mine.*mine/s);
    const mixed = await open({ baseUrl: box.model.url(), receptionModel: "scripted" });
    expect((await mixed.say("/model")).reply).toMatch(/mine.*scripted/s);
  });

  test.each([
    [() => Promise.reject(new Error("socket hang up")), "mine: socket hang up"],
    [async () => ({ ok: true, message: "hi" }), "outcome.message: expected object"],
  ])("a model that breaks its contract fails the task, not the program", async (complete, message) => {
    const { room } = await roomWith([], { model: modelOf(complete) });
    await expect(room.run("Do it")).rejects.toThrow(message);
  });

  test("an executor of your own needs no model, and gets a correction as a cancel and a new prompt", async () => {
    const heard = [];
    const agent: Agent = {
      async start({ report }) {
        let cancel = () => {};
        return {
          async prompt({ text }) {
            if (heard.push(text) > 1) return void report({ type: "text", text: "Switched." });
            report({ type: "call", call: { id: "1", title: "npm install", kind: "command" } });
            await new Promise((resolve) => (cancel = resolve));
            report({ type: "result", id: "1", outcome: "interrupted", text: "" });
          },
          cancel: () => cancel(),
        };
      },
    };
    const { room } = await roomWith([], { executor: agent, model: undefined, baseUrl: undefined });
    const task = room.run("Set up the project");
    await until(() => room.status().includes("npm install"));
    await room.say("no, use pnpm instead");
    expect(await task).toMatchObject({ outcome: "done", text: "Switched." });
    expect(heard[1]).toContain("no, use pnpm instead");
  });

  test("an executor that cannot start fails the task with its own words", async () => {
    const broken = { start: () => Promise.reject(new Error("Sign in first.")) };
    const { room } = await roomWith([], { agents: { broken } });
    await room.hire("helper", "broken");
    await expect(room.run("Do it", { executor: "helper" })).rejects.toThrow("Sign in first.");
    expect((await room.say("/queue")).reply).not.toContain("Do it");
    expect(await room.run("Do it")).toMatchObject({ outcome: "done" });
  });

  test("instructions reach the system prompt", async () => {
    const { room, box } = await roomWith([], { instructions: "Answer in haiku." });
    await room.run("Do it");
    expect(box.model.requests[0].system).toContain("Answer in haiku.");
  });
});
