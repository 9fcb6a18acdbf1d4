import { describe, expect, it } from "vitest";
import { bash, inTurn, isAlive, until } from "../support/posy.ts";
import { KEY } from "../support/terminal.ts";
import { atWork, desk, SLOW } from "./kit.ts";

describe("talking over the work", () => {
  it("takes a route that is named like a command for a remark", async () => {
    const box = await desk();
    const posy = await box.open();
    await posy.say("/exit code 1 should fail the build, fix it");
    await box.heard("/exit code 1");
  });

  it("hints at what Enter would do, and shows each receipt as it changes", async () => {
    const { box, posy, pid } = await atWork();
    await posy.say("how far along is it?");
    await posy.shows(/how far along is it\? +status → reception\n +┃ main: running [\s\S]*┃ tick-/);

    await posy.type("also mention the size in the README");
    await posy.shows("⏎ supplement: main reads it after this step");
    posy.press(KEY.enter);
    await posy.shows("supplement → main · unread");
    expect(isAlive(pid)).toBe(true);

    await posy.type("no, don't run that, run pnpm build instead");
    await posy.shows("⏎ redirect: main drops this step");
    posy.press(KEY.enter);
    await posy.shows(/supplement → main · read[\s\S]*redirect → main · read[\s\S]*main finished/);
    await box.heard("pnpm build");
    expect(posy.text).toContain("interrupted");
    expect(isAlive(pid)).toBe(false);
  });

  it("follows the user into Chinese", async () => {
    const { posy, pid } = await atWork();
    await posy.say("跑到哪了？");
    await posy.shows(/旁问 → 接待[\s\S]*随时插话/);
    await posy.say("停下！");
    await posy.shows("已停止");
    await until(() => !isAlive(pid));
  });

  it("shows each executor's step and progress, and its jobs", async () => {
    const job = { tool: "bash", args: { command: "sleep 60", background: true } };
    const script = inTurn({ calls: [job] }, bash("echo '[3/10] a'; echo '[4/10] b'; sleep 60"));
    const posy = await (await desk(script)).open();
    await posy.say("build the project");
    await posy.shows(/main +echo .*━+─+ +40% +[\d.]+ s\n +◦ job s\d+ +sleep 60/);
    expect(posy.title).toMatch(/^● Posy/);
  });

  it("keeps an answer in sight when work pushes its question off the screen", async () => {
    const long = { text: Array.from({ length: 80 }, (_, line) => `- point ${line}`).join("\n") };
    const { box, posy } = await atWork({}, inTurn(bash(SLOW), long));
    await posy.say("what does the --frozen-lockfile flag mean?");
    await posy.shows("┃ Reception's answer.");
    box.write("end");
    await posy.shows(/point 79[\s\S]*frozen-lockfile flag mean\?\n +┃ Reception's answer/);
  });

  it.each([true, false])("rings for a user who has been away, if the bell is %s", async (bell) => {
    const box = await desk(inTurn(bash(SLOW)));
    const skip = `const now = Date.now; Date.now = () => now() + (require("fs").existsSync("${box.path("end")}") ? 60_000 : 0);`;
    box.write("clock.cjs", skip);
    const posy = await box.open({ settings: { bell }, env: { NODE_OPTIONS: `-r ${box.path("clock.cjs")}` } });
    await posy.say("build the project");
    await posy.shows("│ tick-");
    box.write("end");
    await posy.shows("main finished");
    expect(posy.bells).toBe(Number(bell));
  });

  it("shows an executor's question once, and takes the next remark for its answer", async () => {
    const box = await desk(inTurn({ calls: [{ tool: "ask_user", args: { question: "Tabs or spaces?" } }] }));
    const posy = await box.open();
    await posy.say("format the code");
    await posy.shows(/\? Tabs or spaces\?[\s\S]*Type your answer/);
    await posy.say("no tabs");
    await posy.shows("answer → main · read");
  });
});

describe("keys that bypass triage", () => {
  it.each([
    ["Tab", KEY.tab],
    ["Alt+Enter", KEY.alt("\r")],
  ])("%s holds a remark until the task is done", async (_, key) => {
    const { box, posy, pid } = await atWork();
    await posy.say("stop using var", key);
    await posy.shows("for afterwards → main · unread");
    expect(isAlive(pid)).toBe(true);
    box.write("end");
    await posy.shows(/Done\.[\s\S]*main takes up: stop using var/);
  });

  it("Ctrl+S sends the draft now, and the command lives on", async () => {
    const { box, posy, pid } = await atWork();
    await posy.say("the port is 8080", KEY.ctrl("s"));
    await box.heard("the port is 8080");
    await posy.shows("in the background");
    expect(isAlive(pid)).toBe(true);
  });

  it("Ctrl+S with no draft promotes the last unread remark", async () => {
    const { box, posy } = await atWork();
    posy.press(KEY.ctrl("s"));
    await posy.shows("Nothing is unread.");
    await posy.say("write the changelog", KEY.tab);
    await posy.shows("1 unread");
    posy.press(KEY.ctrl("s"));
    await box.heard("write the changelog");
  });

  it("Ctrl+B moves the command to the background", async () => {
    const { posy, pid } = await atWork();
    posy.press(KEY.ctrl("b"));
    await posy.shows(/◦ job s\d+/);
    expect(isAlive(pid)).toBe(true);
  });

  it("Ctrl+T overrules the last verdict", async () => {
    const { box, posy, pid } = await atWork();
    await posy.say("also mention the size in the README");
    await posy.shows("ctrl+t change to redirect");
    posy.press(KEY.ctrl("t"));
    await box.heard("also mention the size in the README");
    expect(isAlive(pid)).toBe(false);
  });

  it("Alt+T overrules it with any kind", async () => {
    const { posy } = await atWork();
    await posy.say("also mention the size in the README");
    posy.press(KEY.alt("t"));
    await posy.choose("for afterwards");
    await posy.shows("for afterwards → main · unread");
  });

  it("Up takes the queue back into the editor, in order", async () => {
    const { box, posy } = await atWork();
    await posy.say("first thing", KEY.tab);
    await posy.say("second thing", KEY.tab);
    posy.press(KEY.up);
    await posy.drafts("first thing\nsecond thing");
    box.write("end");
    await posy.shows("main finished");
    expect(box.model.requests.map(({ userText }) => userText).join()).not.toContain("thing");
  });

  it("Ctrl+Q deletes, reorders and promotes queued remarks", async () => {
    const { box, posy } = await atWork();
    for (const text of ["apples", "pears", "plums"]) await posy.say(text, KEY.tab);
    const manage = async (remark: string, act: string) => {
      posy.press(KEY.ctrl("q"));
      await posy.shows("Unread remarks");
      await posy.choose(remark);
      await posy.choose(act);
      await posy.hides("enter confirm");
    };
    await manage("pears", "Delete");
    await posy.shows(/pears +withdrawn/);
    await manage("plums", "Put first");
    await posy.shows(/↳ plums.*\n.*↳ apples/);
    posy.press(KEY.ctrl("q"));
    await posy.shows(/→ plums.*\n +apples/);
    await posy.choose("apples");
    await posy.choose("Send now");
    expect((await box.heard("apples")).userText).not.toMatch(/pears|plums/);
  });

  it("can be rebound", async () => {
    const { posy } = await atWork({ settings: { keys: { background: "ctrl+x" } } });
    await posy.shows("ctrl+x background");
    posy.press(KEY.ctrl("x"));
    await posy.shows(/◦ job s\d+/);
  });

  it("that name no action are refused by name", async () => {
    const posy = (await desk()).launch({ settings: { keys: { sendnow: "ctrl+x" } } });
    expect(await posy.exited).toBe(2);
    expect(posy.text).toContain("keys.sendnow names no action");
  });
});

describe("Esc", () => {
  it("stops the turn, keeps the task, and harms neither the pending correction nor the draft", async () => {
    const { box, posy, pid } = await atWork();
    await posy.say("also mention the size in the README");
    await posy.type("half a thought");
    posy.press(KEY.esc);
    await posy.drafts("also mention the size in the README\nhalf a thought");
    await posy.shows("stopped");
    await until(() => !isAlive(pid));
    posy.press(KEY.ctrl("c"));
    await posy.shows('Say "continue", or');
    await posy.say("continue");
    expect((await box.heard("continue")).userText).not.toContain("README");
  });

  it("leaves unread remarks queued if the setting says so", async () => {
    const { posy } = await atWork({ settings: { escKeepsQueue: true } });
    await posy.say("also mention the size in the README");
    posy.press(KEY.esc);
    await posy.shows(/stopped[\s\S]*1 unread/);
    expect(posy.draft).not.toContain("README");
  });
});
