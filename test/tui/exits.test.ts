import { describe, expect, it } from "vitest";
import { bash, inTurn, isAlive, POSY, until } from "../support/posy.ts";
import { KEY } from "../support/terminal.ts";
import { atWork, desk, type Posy, SLOW } from "./kit.ts";

describe("the terminal is restored", () => {
  async function underShell() {
    const box = await desk(inTurn(bash(SLOW)));
    const crash = box.path("crash.cjs");
    box.write("crash.cjs", 'process.on("SIGUSR2", () => { throw new Error("a planted fault"); });');
    const posy = box.run(["env", "PS1=shell> ", "sh", "-i"]);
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

  it.each(["SIGTERM", "SIGINT", "SIGQUIT", "SIGUSR2"])("on %s (SIGUSR2 is made to crash it)", async (signal) => {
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
