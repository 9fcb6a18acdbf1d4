import { describe, expect, it } from "vitest";
import { isAlive } from "../support/posy.ts";
import { KEY } from "../support/terminal.ts";
import { atWork, desk } from "./kit.ts";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
  "base64",
);

describe("a paste", () => {
  it.each([
    ["marked", (text: string) => `\x1b[200~${text}\x1b[201~`],
    ["unmarked", (text: string) => text],
  ])("that is %s is one remark, and its words are content", async (_, mark) => {
    const { box, posy, pid } = await atWork();
    posy.press(mark("stop\r\t/stop\rstop!"));
    await posy.drafts("stop\n    /stop\nstop!");
    posy.press(KEY.enter);
    await posy.shows("supplement → main · unread");
    expect(isAlive(pid)).toBe(true);
    box.write("end");
    await box.heard("stop\n\t/stop\nstop!");
  });

  it("that is unmarked and takes many reads is one paste, and Enter after one long line still sends", async () => {
    const { box, posy } = await atWork();
    const rows = Array.from({ length: 2000 }, (_, line) => `${line} stop 停`);
    posy.press(`${rows.join("\r")}\r`);
    await posy.drafts("[paste #1 +2001 lines]");
    posy.press(KEY.enter);
    await posy.shows("supplement → main · unread");
    const line = "a long line ".repeat(500).trim();
    posy.press(`${line}\r`);
    await posy.until(() => posy.text.includes("2 unread") || posy.text.split("· unread").length > 2);
    box.write("end");
    await box.heard(rows.join("\n"));
    await box.heard(line);
  });

  it("of 1 MB is folded, survives being taken back, and arrives whole", async () => {
    const { box, posy } = await atWork({ flags: ["--approve", "all", "--context-window", "2000000"] });
    const log = Array.from({ length: 20_000 }, (_, line) => `${line}\t${"a log row ".repeat(6)}.`).join("\n");
    await posy.type("read this:");
    posy.paste(log);
    await posy.drafts("read this:[paste #1 +20000 lines]");
    posy.press(KEY.tab);
    await posy.shows("1 unread");
    posy.press(KEY.up);
    await posy.drafts("read this:[paste #1 +20000 lines]");
    posy.press(KEY.ctrl("s"));
    await box.heard(`read this:${log}`);
  });
});

describe("an input method", () => {
  it("finds the real cursor at the caret, and it stays there while output flows and lists open", async () => {
    const { posy } = await atWork();
    const { active } = posy.emulator.buffer;
    const caret = () => [active.cursorX, active.cursorY];
    const row = posy.lines.findLastIndex((line) => line.startsWith(" › "));
    expect(caret()).toEqual([3, row]);
    await posy.type("你好 ab");
    posy.press(KEY.left.repeat(4));
    await posy.until(() => active.cursorX === 5);
    const tick = Number(/.*tick-(\d+)/s.exec(posy.text)?.[1]);
    await posy.until(() => Number(/.*tick-(\d+)/s.exec(posy.text)?.[1]) > tick + 2);
    expect(caret()).toEqual([5, row]);
    expect(posy.written.lastIndexOf("\x1b[?25h")).toBeGreaterThan(posy.written.lastIndexOf("\x1b[?25l"));
    posy.press(KEY.ctrl("c"), "/");
    await posy.shows("keys and commands");
    expect(caret()).toEqual([4, row]);
  });

  it("that commits a line as a paste sends nothing, and the line is the user's own", async () => {
    const { posy, pid } = await atWork();
    posy.paste("停下");
    await posy.drafts("停下");
    expect(isAlive(pid)).toBe(true);
    posy.press(KEY.enter);
    await posy.shows("已停止");
  });
});

describe("the editor", () => {
  it("takes several lines, and Up reaches what was said in an earlier room", async () => {
    const box = await desk();
    const first = await box.open();
    await first.type("write a poem");
    first.press(KEY.ctrl("j"));
    await first.type("about tea");
    first.press(KEY.enter);
    await box.heard("write a poem\nabout tea");
    await first.shows("main finished");
    first.press(KEY.ctrl("d"));
    await first.exited;

    const second = await box.open();
    second.press(KEY.up);
    await second.drafts("write a poem\nabout tea");
  });

  it("hears what is typed and sent before the room has opened", async () => {
    const box = await desk();
    const posy = box.launch({ flags: box.modelFlags });
    await posy.shows("Give a task");
    posy.press("build the project\r");
    await posy.shows("main finished");
    await box.heard("build the project");
  });

  it("lends the draft to an external editor, and keeps it if that fails", async () => {
    const box = await desk();
    box.install("edit", 'test -t 0 && ! grep -q edited "$2" && printf " edited $1\\r\\n" >> "$2"');
    const posy = await box.open({ env: { EDITOR: "edit --wait" } });
    await posy.type("a draft");
    posy.press(KEY.ctrl("g"));
    await posy.drafts("a draft edited --wait");
    posy.press(KEY.ctrl("g"));
    await posy.shows("ended in failure");
    expect(posy.draft).toBe("a draft edited --wait");
  });

  it("leaves Ctrl+C to the external editor, and the work goes on", async () => {
    const { box, posy, pid } = await atWork({ env: { VISUAL: "edit" } });
    box.install("edit", "echo waiting; exec sleep 60");
    posy.press(KEY.ctrl("g"));
    await posy.shows("waiting");
    posy.press(KEY.ctrl("c"));
    await posy.shows("ended in failure");
    expect(isAlive(pid)).toBe(true);
  });

  it("completes commands, and tells files from executors", async () => {
    const box = await desk();
    box.write("src/main.ts");
    const posy = await box.open();
    await posy.type("@ma");
    await posy.shows(/@main +executor\n +main\.ts +src\/main\.ts/);
    posy.press(KEY.down, KEY.tab);
    await posy.drafts("src/main.ts");
    posy.press(KEY.ctrl("c"), "/cos");
    await posy.shows("→ /cost");
    posy.press(KEY.enter);
    await posy.shows("executor: 0 tokens in");
  });

  it("does not lose an Enter to a list that lags behind the typing", async () => {
    const posy = await (await desk()).open();
    await posy.type("/");
    await posy.shows("keys and commands");
    posy.press("guard off\r");
    await posy.shows("Guard: off");
  });

  it("runs the user's own command, and shows its output as it comes", async () => {
    const box = await desk();
    const posy = await box.open({ flags: [] });
    await posy.say("!echo $((6*7)); until [ -e end ]; do sleep 0.05; done; echo $((7*7))");
    await posy.shows("│ 42");
    box.write("end");
    await posy.shows(/│ 42\n +│ 49/);
    expect(box.model.requests).toEqual([]);
  });

  it("attaches a dropped image and the clipboard's, and keeps them through the queue", async () => {
    const { box, posy } = await atWork({ env: { WAYLAND_DISPLAY: "test" } });
    box.write("my shot.png", PNG);
    box.install("wl-paste", "exit 1");
    posy.press(KEY.ctrl("v"));
    await posy.shows("no image on the clipboard");
    box.install("wl-paste", `cat "${box.path("my shot.png")}"`);
    await posy.type("compare ");
    posy.paste("my\\ shot.png ");
    posy.press(KEY.ctrl("v"));
    await posy.shows("with my shot.png, [image 1]");
    posy.press(KEY.tab);
    await posy.shows("1 unread");
    posy.press(KEY.up);
    await posy.shows("with my shot.png, [image 1]");
    posy.press(KEY.ctrl("s"));
    expect(JSON.stringify((await box.heard("compare")).body).split(PNG.toString("base64"))).toHaveLength(3);
  });
});
