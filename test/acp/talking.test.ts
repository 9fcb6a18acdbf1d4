import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, inTurn, isAlive, sandbox, until } from "../support/posy.ts";
import { editor } from "./editor.ts";

const ENDED = { stopReason: "end_turn" };
const IF_BUSY = { steering: { idleBehavior: "promptRequired" } };

/** An editor whose first prompt is running a command that lasts until `finish`. */
async function atWork({ more = [], ...options } = {}) {
  const box = await sandbox((request) => script(request));
  const script = inTurn(bash(box.slow("a")));
  const client = await editor(box, { flags: [...box.modelFlags, "--approve", "all", ...more], ...options });
  const thread = await client.open();
  const first = thread.prompt("Run the tests");
  const pid = await box.pidOf("a");
  return { box, client, thread, first, pid, finish: () => writeFileSync(box.path("a.end"), "") };
}

test("a command's output is shown while it runs", async () => {
  const { thread, first, finish } = await atWork();
  await until(() => thread.calls()[0]?.content[0]?.content.text.includes("tick-2"));
  expect(thread.calls()).toMatchObject([{ kind: "execute", status: "in_progress", name: "bash" }]);
  finish();
  expect(await first).toEqual(ENDED);
  expect(thread.calls()).toMatchObject([{ status: "completed" }]);
  expect(thread.text()).toBe("Done.");
});

test("a status question during a turn is answered by itself, and the command goes on", async () => {
  const { box, thread, first, pid, finish } = await atWork();
  await until(() => thread.calls()[0]?.content.length);
  expect(await thread.prompt("how far along?")).toEqual(ENDED);
  expect(thread.text()).toMatch(/main: running.*tick-\d/s);
  expect([first.open, isAlive(pid)]).toEqual([true, true]);
  finish();
  await first;
  expect(box.model.requests.some(({ userText }) => userText.includes("how far along"))).toBe(false);
});

test("a correction during a turn ends the command, and both prompts end with the turn", async () => {
  const { box, thread, first, pid } = await atWork();
  expect(await Promise.all([thread.prompt("no, use pnpm instead"), first])).toEqual([ENDED, ENDED]);
  expect(isAlive(pid)).toBe(false);
  await box.heard("use pnpm instead");
  expect([thread.receipts(), thread.text()]).toEqual([["r2: redirect → main · read (completed)"], "Done."]);
  expect(thread.calls()).toMatchObject([{ status: "failed", _meta: { posy: { state: "interrupted" } } }]);
});

test("a supplement during a turn cancels nothing, and is read at the boundary", async () => {
  const { box, thread, first, pid, finish } = await atWork();
  const second = thread.prompt("also add a test for the empty case");
  await expect.poll(thread.receipts).toEqual(["r2: supplement → main · unread (in_progress)"]);
  expect([first.open, second.open, isAlive(pid)]).toEqual([true, true, true]);
  finish();
  await Promise.all([first, second]);
  expect([box.has("a.done"), thread.receipts()]).toEqual([true, ["r2: supplement → main · read (completed)"]]);
  await box.heard("the empty case");
});

test("a typed stop ends the work, in Chinese too", async () => {
  const { thread, first, pid } = await atWork();
  expect(await Promise.all([thread.prompt("停下！"), first])).toEqual([ENDED, ENDED]);
  expect(isAlive(pid)).toBe(false);
  expect(thread.text()).toContain("停");
});

test("cancel is confirmed only once the command is dead, and what was unread is read in the next turn", async () => {
  const { box, thread, first, pid } = await atWork();
  const second = thread.prompt("also add a test for the empty case");
  await until(() => thread.receipts().length);
  await thread.cancel();
  expect(await Promise.all([first, second])).toEqual([{ stopReason: "cancelled" }, { stopReason: "cancelled" }]);
  expect(isAlive(pid)).toBe(false);
  expect(await thread.prompt("continue")).toEqual(ENDED);
  await box.heard("the empty case");
});

test("a prompt sent straight after a cancel is carried out, not cancelled with it", async () => {
  const { box, thread, first } = await atWork();
  void thread.cancel();
  const second = thread.prompt("Write the changelog");
  expect([await first, await second]).toEqual([{ stopReason: "cancelled" }, ENDED]);
  expect(thread.text()).toContain("Done.");
  await box.heard("Write the changelog");
});

test("a cancel with nothing running changes nothing", async () => {
  const box = await sandbox();
  const thread = await (await editor(box)).open();
  await thread.cancel();
  expect(await thread.prompt("Write the changelog")).toEqual(ENDED);
  expect(thread.text()).toBe("Done.");
});

test("steering goes through triage, and a late one starts nothing unless it may", async () => {
  const { box, client, thread, first, pid } = await atWork();
  expect(client.hello._meta.steering).toEqual({ supported: true });
  expect(await thread.steer("no, use pnpm instead", IF_BUSY)).toMatchObject({ outcome: "injected" });
  await first;
  expect(isAlive(pid)).toBe(false);

  expect(await thread.steer("Write the first note", IF_BUSY)).toMatchObject({ outcome: "promptRequired" });
  expect(await thread.steer("Write the second note")).toMatchObject({ outcome: "startedNewTurn" });
  expect((await box.heard("second note")).userText).not.toContain("first note");
});

test("a client that knows Posy can name the act, learn when it is read, and take back what is not", async () => {
  const { box, client, thread, first, pid } = await atWork({ capabilities: { _meta: { posy: { read: true } } } });
  const as = { posy: { as: { kind: "supplement" } } };
  await expect(thread.steer("stop", { posy: { ass: as.posy.as } })).rejects.toThrow('Did you mean "as"');
  const taken = await thread.steer("/stop", as);
  expect(isAlive(pid)).toBe(true);
  await thread.cancel({ posy: { withdrawUnread: true } });
  await first;
  const read = (await thread.steer("Write the changelog", as))._meta.posy.remark;
  expect((await box.heard("Write the changelog")).userText).not.toContain("/stop");
  const receipts = () => client.wire.filter(({ method }) => method === "_posy/read").flatMap((m) => m.params.remarks);
  await until(() => receipts().includes(read));
  expect(receipts()).not.toContain(taken._meta.posy.remark);
});

test("an executor's question ends the prompt, so that the user can answer it", async () => {
  const box = await sandbox(inTurn({ calls: [{ tool: "ask_user", args: { question: "Which port?" } }] }));
  const thread = await (await editor(box)).open();
  expect(await thread.prompt("Set up the server")).toEqual(ENDED);
  expect(thread.text()).toContain("Which port?");
  expect(await thread.prompt("8080")).toEqual(ENDED);
  expect(thread.text()).toMatch(/Done\.$/);
  expect(JSON.stringify(box.model.requests.at(-1).entries)).toContain("8080");
});

test("a pause ends the prompt with the command frozen, and continue takes it up", async () => {
  const { box, thread, first, pid, finish } = await atWork();
  await Promise.all([thread.prompt("/pause"), first]);
  expect(isAlive(pid)).toBe(true);
  finish();
  expect(await thread.prompt("/continue")).toEqual(ENDED);
  expect(box.has("a.done")).toBe(true);
});

test("with --detach, an editor that has one prompt open at a time can still talk during the work", async () => {
  const { box, thread, first, pid } = await atWork({ more: ["--detach"] });
  expect(await first).toEqual(ENDED);
  await thread.prompt("how far along?");
  expect([thread.text(), isAlive(pid)]).toEqual([expect.stringContaining("main: running"), true]);
  await thread.prompt("no, use pnpm instead");
  await thread.shows("finished");
  expect(isAlive(pid)).toBe(false);
  await box.heard("use pnpm instead");
});
