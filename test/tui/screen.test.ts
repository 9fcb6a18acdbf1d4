import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bash, inTurn } from "../support/posy.ts";
import { KEY } from "../support/terminal.ts";
import { atWork, desk, SLOW } from "./kit.ts";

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
    const before = top();
    posy.press("\x1b[<65;10;5M");
    await posy.until(() => top() !== before);
    expect(posy.emulator.modes.mouseTrackingMode).toBe("drag");
    posy.press(KEY.ctrlEnd);
    await posy.shows("│ tick-");
    posy.press(KEY.ctrl("r"), "Step 2.");
    await posy.shows("● Step 2.");
  });

  it("lets no escape sequence through, from a model, a tool, a file, a paste or a file's name", async () => {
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
