import { describe, expect, it } from "vitest";
import { CONTINUE, command, NEVER_MIND, needsApproval, PAUSE, STOP, Stage, sure, working } from "./stage.ts";

const server = command("npm run dev", { background: true });

describe("a new order after a stop", () => {
  it.each([
    ["stop", STOP],
    ["never mind", NEVER_MIND],
  ])('tells the model that the task before "%s" is off', (word, verdict) => {
    const room = new Stage();
    room.say("delete the old branches", sure("delegate"));
    room.say(word, verdict);
    room.say("fix the typo", sure("delegate"));
    expect(room.shown()).toMatch(/old branches\nfix the typo.*stopped your last task/s);
    room.model("Fixed.");
    room.say("fix another", sure("delegate"));
    expect(room.shown()).toMatch(/fix another$/);
  });

  it("is no amendment, however like the stopped one it is", () => {
    const room = new Stage();
    room.say("run batch 1005", sure("delegate"));
    room.send({ type: "stop" });
    expect(room.receipt(room.say("run batch 1006", sure("supplement", {}, "amends")))).toBe("new task → main · read");
  });

  it('does not say so on "continue"', () => {
    const room = new Stage();
    room.say("delete the old branches", sure("delegate"));
    room.say("stop", STOP);
    room.say("continue", CONTINUE);
    expect(room.shown()).not.toContain("stopped");
  });

  it("names the turn, and what was unread at the stop is marked as such", () => {
    const room = working(["make"]);
    room.say("and publish it", sure("supplement"));
    room.say("stop", STOP);
    room.finish("make");
    room.say("fix the typo", sure("delegate"));
    expect(room.shown()).toMatch(/before they stopped.*publish it.*fix the typo/s);
    expect(room.events("turn-started").at(-1)?.task).toBe("fix the typo");
  });

  it.each([
    ["fix the typo", sure("delegate"), /before they stopped.*old branches.*fix the typo$/s],
    ["continue", CONTINUE, /^delete the old branches\s+continue$/],
  ])("reaches an agent that was still starting: %s", (text, verdict, prompt) => {
    const room = new Stage();
    room.send({ type: "hire", name: "main", agent: "outsider" });
    room.say("delete the old branches", sure("delegate"));
    room.say("stop", STOP);
    room.agents.get("main")?.ready();
    room.say("don't push", sure("supplement", { forbidding: true }));
    expect(room.agents.get("main")?.got).toEqual([]);
    room.send({ type: "withdraw", id: "r3" });
    room.say(text, verdict);
    expect(room.agents.get("main")?.got[0]?.text).toMatch(prompt);
  });
});

describe("a reply is true to what goes on", () => {
  it('for "never mind" with nothing to take back', () => {
    const room = working(["make"]);
    room.say("how far along?", sure("status", {}, "progress"));
    expect(room.replies(room.say("never mind", NEVER_MIND))).toEqual([expect.stringContaining("work goes on")]);
    room.say("hold on", PAUSE);
    expect(room.replies(room.say("never mind", NEVER_MIND))).toEqual([expect.stringContaining("stays held")]);
  });

  it('for "never mind" once the work is done', () => {
    const room = new Stage();
    room.say("delete the old branches", sure("delegate"));
    room.model("Deleted.");
    expect(room.replies(room.say("never mind", NEVER_MIND))).toEqual(["Too late: it has been read."]);
  });

  it('for "go ahead" while an approval waits', () => {
    const room = working([needsApproval("make")], { approve: "ask" });
    expect(room.replies(room.say("go ahead", CONTINUE))).toEqual([expect.stringContaining("/allow s2")]);
  });

  it("for a stop that spares the only thing running, and for ending that job by its id", () => {
    const room = working([server]);
    room.model("It is up.");
    expect(room.replies(room.slash("/stop turn"))).toEqual([expect.stringContaining("Background jobs go on")]);
    const remark = room.slash("/stop s2");
    room.finish("npm run dev");
    expect(room.replies(remark)).toEqual(["Ended it."]);
  });

  it("for a step ended in a pause", () => {
    const room = working(["make"]);
    room.say("hold on", PAUSE);
    const remark = room.say("kill that command", sure("stop", { scope: "step" }));
    room.finish("make");
    expect(room.replies(remark)).toEqual([expect.stringContaining("stays held"), "Ended it."]);
  });

  it("for a compaction that a pause holds", () => {
    const room = working(["make"]);
    room.say("hold on", PAUSE);
    expect(room.replies(room.slash("/compact"))).toEqual([expect.stringContaining("stays held")]);
  });
});

it("a room that refuses remarks still hears a stop in other words", () => {
  const room = working(["make"], { mode: "refuse" });
  room.say("quit building that", sure("stop"));
  expect(room.tool("make")?.aborted).toBe(true);
});
