import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Reply } from "../support/model-server.ts";
import { bash, inTurn } from "../support/posy.ts";
import { KEY } from "../support/terminal.ts";
import { desk } from "./kit.ts";

const ARMED = "↑↓ choose · enter confirm";

async function asking(script = inTurn(bash("touch made"))) {
  const box = await desk(script);
  const posy = await box.open({ flags: ["--approve", "ask"] });
  await posy.say("make the file");
  await posy.shows(ARMED);
  return { box, posy };
}

describe("an approval", () => {
  it("shows the diff, and Enter allows it", async () => {
    const { box, posy } = await asking(
      inTurn({ calls: [{ tool: "write", args: { path: "a.txt", content: "one\n" } }] }),
    );
    expect(posy.text).toMatch(/▌ Write a\.txt\n ▌ 1 \+ one/);
    expect(posy.title).toMatch(/^\? Posy/);
    posy.press(KEY.enter);
    await posy.shows("main finished");
    expect(readFileSync(box.path("a.txt"), "utf8")).toBe("one\n");
  });

  it.each([
    ["y", "needs approval", true],
    ["a", "main finished", true],
    ["n", "needs approval", false],
  ])("is answered by Alt+%s", async (key, then, made) => {
    const { box, posy } = await asking(inTurn(bash("touch made"), bash("touch made # again")));
    posy.press(KEY.alt(key));
    await posy.shows(new RegExp(`# again.*${then}`, "s"));
    expect(box.has("made")).toBe(made);
  });

  it("that opens in mid-typing takes no keystroke, not even Enter", async () => {
    let answer = (_: Reply) => {};
    const reply = new Promise<Reply>((resolve) => (answer = resolve));
    const box = await desk(async ({ tools }) => (tools.includes("bash") ? reply : { text: "An answer." }));
    const posy = await box.open({ flags: [] });
    await posy.say("make the file");
    await posy.type("how far al");
    answer(bash("touch made"));
    await posy.shows("needs approval");
    await posy.type("ong is it? y 1 a");
    await posy.drafts("how far along is it? y 1 a");
    posy.press(KEY.backspace.repeat(6), KEY.enter, KEY.enter);
    await posy.shows("┃ main: waiting for approval");
    await posy.shows(ARMED);
    expect(box.has("made")).toBe(false);
  });

  it("outlives the Esc that closes a page, a list or a search: one press has one effect", async () => {
    const { box, posy } = await asking();
    for (const [keys, shown] of [
      [KEY.ctrl("o"), "esc close"],
      ["/help\r", "Commands"],
      [KEY.alt("t"), "Take it as"],
      [`${KEY.ctrl("r")}make the`, "1/1"],
      ["/", "keys and commands"],
    ]) {
      posy.press(keys);
      await posy.shows(shown);
      posy.press(KEY.esc);
      await posy.hides(shown);
      expect(posy.text).toContain("needs approval");
    }
    posy.press(KEY.backspace);
    await posy.choose("Allow once");
    await posy.shows("main finished");
    expect(box.has("made")).toBe(true);
  });

  it("is still announced while a list hides its card", async () => {
    const { posy } = await asking();
    posy.press(KEY.alt("t"));
    await posy.shows(/main +waiting for approval\n─+\n Take it as/);
  });

  it("spells out what a command hides", async () => {
    const { posy } = await asking(inTurn(bash("touch made \x1b[2K\r# \u202eharmless")));
    expect(posy.text).toContain("touch made \\u{1b}[2K\\u{d}# \\u{202e}harmless");
  });
});
