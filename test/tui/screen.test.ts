import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bash, inTurn, isAlive, POSY, until } from "../support/posy.ts";
import { KEY } from "../support/terminal.ts";
import { atWork, desk, type Posy, SLOW } from "./kit.ts";

const EDIT = { tool: "edit", args: { path: "a.txt", old_text: "two", new_text: "二" } };

describe("the conversation", () => {
  it("draws Markdown as it streams, and marks an answer that was cut off", async () => {
    const text = "# Plan\n\nUse **bold** and `code`.\n\n```js\nconst a = 1;\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n";
    const posy = await (await desk(inTurn({ hang: true, text }))).open();
    await posy.say("make a plan");
    await posy.shows(/● Plan\n\n +Use bold and code\.\n\n +const a = 1;\n\n +┌[\s\S]*│ 1 │ 2 │[\s\S]*thinking/);
    posy.press(KEY.esc);
    await posy.shows("■ cut off");
  });

  it("shows diffs and usage, folds output, and has /diff, /undo and /copy", async () => {
    const box = await desk(inTurn({ calls: [EDIT], usage: { input: 12_800 } }, bash("seq 101 120")));
    box.write("a.txt", "one\ntwo\n");
    const posy = await box.open({ rows: 50, flags: ["--approve", "all", "--context-window", "128000"] });
    await posy.say("translate the file");
    await posy.shows(/Edit a\.txt +\+1 −1\n +1 +one\n +2 - two\n +2 \+ 二[\s\S]*17 more lines[\s\S]*main finished/);
    expect(posy.text).toMatch(/\d+% context · 13\.0k tokens/);
    expect(posy.text).not.toContain("│ 101");
    posy.press(KEY.ctrl("o"));
    await posy.shows("│ 101");
    await posy.say("/diff");
    await posy.shows(/│ 2 - two\n +│ 2 \+ 二/);
    await posy.say("/undo");
    await posy.shows("Restored a.txt");
    expect(readFileSync(box.path("a.txt"), "utf8")).toBe("one\ntwo\n");
    await posy.say("/copy");
    await posy.shows("clipboard");
    expect(posy.written).toContain(`\x1b]52;c;${btoa("Done.")}\x07`);
  });

  it("scrolls back to its start, stays put under new output, and can be searched", async () => {
    const steps = Array.from({ length: 40 }, (_, step) => ({
      text: `Step ${step}.`,
      calls: [{ tool: "read", args: { path: "none" } }],
    }));
    const { posy } = await atWork({ rows: 24 }, inTurn(...steps, bash(SLOW)));
    const top = () => posy.lines.slice(0, 12).join("\n");
    for (let seen = top(); !posy.text.includes("✿ Posy"); seen = top()) {
      posy.press(KEY.pageUp);
      await posy.until(() => top() !== seen);
    }
    await posy.type("still here");
    expect(posy.text).toMatch(/build the project[\s\S]*Step 0\./);
    posy.press(KEY.ctrlEnd);
    await posy.shows("│ tick-");
    posy.press(KEY.ctrl("r"), "Step 2.");
    await posy.shows("● Step 2.");
  });

  it("lets no escape sequence through, from a model, a tool, a file, a paste or a folder's name", async () => {
    const evil =
      "<\x1b]0;EVIL\x07\x1b]52;c;EVIL\x1b\\\x1b[5m\x1b[?1049l\x9b5m\x1bc\x1b_pi:c\x07\x1bPEVIL\x1b\\\x08\x0e>";
    const entities = "&#27;[5m &#x1b;]0;EVIL&#7; [link](http://a/&#27;[5m) &#155;5m";
    const write = { tool: "write", args: { path: `b${evil.replace("\\", "")}`, content: evil } };
    const script = inTurn({ text: evil + entities, calls: [write] }, bash(`cat evil # ${evil}`), {
      status: 400,
      message: evil,
    });
    const box = await desk(script);
    box.write("evil", evil);
    box.write(`ev${evil}`);
    const posy = await box.open({ rows: 60 });
    posy.paste(`make ${evil}`);
    await posy.say(" it");
    await posy.shows("could not go on");
    posy.press(KEY.ctrl("o"));
    for (const command of ["!cat evil", "/diff", "/status"]) await posy.say(command);
    await posy.type("@ev");
    await posy.shows("→ evil");
    for (const sequence of [
      "\x1b]0;EVIL",
      "\x1b]52",
      "\x1b[5m",
      "\x1b[?1049l",
      "\x9b",
      "\x1bc",
      "\x1bP",
      "\x1b_",
      "\x08",
      "\x0e",
    ])
      expect(posy.written).not.toContain(sequence);
    expect(posy.bells).toBe(0);
  });

  it("survives Markdown that is nested too deeply to parse", async () => {
    const posy = await (await desk(inTurn({ text: `${">".repeat(20_000)} deep` }))).open();
    await posy.say("make a plan");
    await posy.shows("main finished");
    await posy.say("/cost");
    await posy.shows("tokens in");
  });

  it("has no colour under NO_COLOR, and leaves the mouse alone if told to", async () => {
    const script = inTurn(
      { text: "`code`\n```js\nlet a = 'b'\n```", calls: [{ tool: "write", args: { path: "a", content: "b" } }] },
      bash(SLOW),
    );
    const { posy } = await atWork({ env: { NO_COLOR: "1" }, settings: { mouse: false } }, script);
    await posy.say("how far along is it?");
    await posy.say("/help");
    await posy.shows("Keys");
    // biome-ignore lint/suspicious/noControlCharactersInRegex: it looks for them
    expect(posy.written).not.toMatch(/\x1b\[(\d+;)*([349][0-8]|10[0-7])(;\d+)*m|\x1b\[\?1000h/);
  });

  it("wraps Chinese at 60 columns with nothing lost, and again at each new size", async () => {
    const text = "先改舍入再跑一遍测试，然后把结果写进更新日志里面。".repeat(4);
    const { posy } = await atWork(
      { columns: 60 },
      inTurn({ text, calls: [{ tool: "bash", args: { command: SLOW } }] }),
    );
    for (const [columns, rows] of [
      [60, 36],
      [120, 30],
      [8, 3],
      [41, 40],
    ]) {
      posy.resize(columns, rows);
      if (columns < 20) continue;
      await posy.until(
        () => posy.lines[rows - 3] === "─".repeat(columns) && posy.text.replace(/\s/g, "").includes(text),
      );
      await posy.shows(/ [\d.]+ s\n─/);
    }
  });
});

describe("the terminal is restored", () => {
  async function underShell() {
    const box = await desk(inTurn(bash(SLOW)));
    const crash = box.path("crash.cjs");
    box.write("crash.cjs", 'process.on("SIGUSR2", () => { throw new Error("a planted fault"); });');
    const posy = box.run(["sh", "-i"], { env: { PS1: "shell> " } });
    await posy.shows("shell>");
    posy.press(`sh -c 'echo $$ > posy.pid; exec node -r ${crash} ${POSY} --approve all ${box.modelFlags.join(" ")}'\r`);
    await posy.shows("% context");
    await posy.say("build the project");
    await posy.shows("│ tick-");
    return { posy, own: await box.pidOf("posy"), command: await box.pidOf("slow") };
  }

  async function expectRestored(posy: Posy) {
    await posy.shows(/shell>\s*$/);
    posy.press("stty -a | grep -cE -e '-(icanon|echo) ' | sed s/^/raw=/\r");
    await posy.shows("raw=0");
    expect(posy.emulator.buffer.active.type).toBe("normal");
    expect(posy.emulator.modes).toMatchObject({
      bracketedPasteMode: false,
      mouseTrackingMode: "none",
      wraparoundMode: true,
    });
    expect(posy.written.lastIndexOf("\x1b[?25h")).toBeGreaterThan(posy.written.lastIndexOf("\x1b[?25l"));
  }

  it("on leaving, which takes two presses while work runs, and says how to come back", async () => {
    const { posy, command } = await underShell();
    posy.press(KEY.ctrl("d"));
    await posy.shows("Work is running");
    posy.press(KEY.ctrl("d"));
    await expectRestored(posy);
    expect(posy.text).toMatch(/build the project[\s\S]*To come back: posy --room work-/);
    expect(isAlive(command)).toBe(false);
  });

  it("after Ctrl+C has cleared the draft, stopped the work and been pressed twice more", async () => {
    const { posy } = await underShell();
    await posy.type("a draft");
    for (const next of ["Say anything", "Stopped", "again to leave"]) {
      posy.press(KEY.ctrl("c"));
      await posy.shows(next);
    }
    posy.press(KEY.ctrl("c"));
    await expectRestored(posy);
  });

  it.each(["SIGTERM", "SIGINT", "SIGQUIT", "SIGUSR2"])("on %s, the last of which is a crash", async (signal) => {
    const { posy, own, command } = await underShell();
    process.kill(own, signal);
    await expectRestored(posy);
    expect(posy.text.includes("a planted fault")).toBe(signal === "SIGUSR2");
    await until(() => !isAlive(command));
  });

  it("on Ctrl+Z, and the draft is there on coming back", async () => {
    const { posy } = await underShell();
    await posy.type("a draft");
    posy.press(KEY.ctrl("z"));
    await expectRestored(posy);
    posy.press("fg\r");
    await posy.drafts("a draft");
    await posy.type(" more");
  });

  it("or, when the window closes, Posy and its commands end", async () => {
    const { posy, pid } = await atWork();
    expect(await posy.close()).toBe(129);
    expect(isAlive(pid)).toBe(false);
  });

  it("on a signal before any room is open", async () => {
    const posy = (await desk()).launch();
    await posy.shows("needs a model");
    posy.press(KEY.ctrl("c"));
    expect(await posy.exited).toBe(130);
    expect(posy.emulator.buffer.active.type).toBe("normal");
  });
});
