import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import { CONTINUE, count, NEVER_MIND, STOP, Stage, sure, unsure, working } from "./stage.ts";

const supplement = sure("supplement");

describe("delivery", () => {
  it("reads a remark that arrives as the turn ends", () => {
    const room = working(["make"]);
    room.finish("make");
    room.say("add docs", supplement);
    room.model("All done.");
    expect(room.events("idle")).toEqual([]);
    expect(room.shown()).toContain("add docs");
  });

  it("delivers a burst in order and exactly once, and the same text twice is two remarks", () => {
    const room = working(["make"]);
    for (const text of ["(a)", "(b)", "(b)", "(c)"]) room.say(text, supplement);
    room.finish("make");
    room.model(["make test"]);
    room.finish("make test");
    expect(room.shown().match(/\(.\)/g)).toEqual(["(a)", "(b)", "(b)", "(c)"]);
  });

  it("one at a time gives each boundary one remark, but never holds back a prohibition", () => {
    const room = working(["make"], { delivery: "one-at-a-time" });
    for (const text of ["(a)", "(b)", "(c)"]) room.say(text, supplement);
    room.finish("make");
    expect(room.shown().match(/\(.\)/g)).toEqual(["(a)"]);
    room.say("(d) don't push", sure("supplement", { forbidding: true }));
    room.model("Done.");
    expect(room.shown().match(/\(.\)/g)).toEqual(["(a)", "(b)", "(c)", "(d)"]);
  });

  it("records when a remark was said and when it was read", () => {
    const room = working(["make"]);
    const id = room.say("add docs", supplement);
    room.wait(4000);
    room.finish("make");
    room.crash();
    expect(room.state.remarks.get(id)).toMatchObject({ text: "add docs", at: room.now - 4000, readAt: room.now });
    expect(room.state.remarks.get("r1")?.text).toBe("build the project");
  });

  it("makes each request extend the one before", () => {
    const room = working(["make"]);
    room.say("add docs", supplement);
    room.finish("make");
    room.say("in French", sure("redirect"));
    room.crash();
    room.say("continue", CONTINUE);
    const bytes = room.sent.map(({ request }) => JSON.stringify([request.system, ...request.messages]).slice(0, -1));
    expect(bytes.slice(1).map((later, index) => later.startsWith(bytes[index]))).toEqual([true, true, true]);
  });

  it("treats a slash command as a command while busy, and a path as prose", () => {
    const room = working(["make"]);
    expect(room.receipt(room.slash("/queue"))).toBe("command");
    expect(room.receipt(room.say("/usr/bin/make is too old", supplement))).toBe("supplement → main · unread");
    expect(room.replies(room.slash("/mode sideways"))).toEqual(["Usage: /mode triage|queue|refuse"]);
  });

  it("refuses an empty remark, an overlong one and a used id, and changes nothing", () => {
    const room = working(["make"]);
    room.say(" \n", supplement);
    room.say("x".repeat(LIMITS.remarkCharacters + 1), supplement);
    room.send({ type: "say", id: "r1", text: "again" });
    expect(room.refusals).toEqual([
      expect.stringContaining("empty"),
      expect.stringContaining("limit is"),
      expect.stringContaining("is taken"),
    ]);
    expect(room.transcript()).toBe("");
  });

  it("still hears a stop when the queue is full", () => {
    const room = working(["make"]);
    for (let said = 0; said <= LIMITS.unreadRemarks; said++) room.say("more", supplement);
    room.say("stop", STOP);
    expect([room.refusals.length, room.tool("make")?.aborted]).toEqual([1, true]);
  });
});

describe("a failing provider", () => {
  it("is tried again when Retry-After says, with the remark sent once", () => {
    const room = working(["make"]);
    room.say("add docs", supplement);
    room.finish("make");
    room.fails("transient", 7000);
    room.wait(6999);
    expect(room.sent).toHaveLength(2);
    room.wait(1);
    expect([room.sent.length, count(room.shown(), "add docs")]).toEqual([3, 1]);
  });

  it("pauses the queue, keeps it and says why, instead of burning through it", () => {
    const room = working(["make"]);
    room.say("then the docs", sure("delegate"));
    room.finish("make");
    for (; room.state.executors.get("main")?.request; room.wait(30_000)) room.fails("transient");

    expect(room.events("announced").at(-1)?.text).toContain("a transient failure");
    expect(room.shown()).not.toContain("the docs");
    room.say("continue", CONTINUE);
    room.model("Built.");
    expect(room.shown()).toContain("the docs");
  });

  it("runs no call of an answer that the output limit cut short", () => {
    const room = working(["make"]);
    room.finish("make");
    const message = {
      role: "assistant" as const,
      parts: [{ type: "call" as const, id: "c", tool: "write", args: { title: "Write half" } }],
    };
    room.feed({
      type: "model-done",
      step: "s3",
      outcome: { ok: true, message, usage: room.state.usage.reception, cut: true },
    });
    expect(room.ran).toEqual(["make"]);
    expect(room.shown("tool")).toContain("output limit");
  });
});

describe("an unread remark", () => {
  it("can be withdrawn, and Posy says truthfully when it is too late", () => {
    const room = working(["make"]);
    const [first, second] = ["(a)", "(b)"].map((text) => room.say(text, supplement));
    room.send({ type: "withdraw", id: first });
    room.finish("make");
    room.send({ type: "withdraw", id: second });
    expect(room.shown().match(/\(.\)/g)).toEqual(["(b)"]);
    expect([room.receipt(first), room.refusals]).toEqual(["withdrawn", ["Too late: it has been read."]]);
  });

  it("can be edited and reordered", () => {
    const room = working(["make"]);
    const [a, , c] = ["(a)", "(b)", "(c)"].map((text) => room.say(text, supplement));
    room.say(`/edit ${a} now (z)`, supplement);
    room.slash(`/move ${c}`);
    room.finish("make");
    expect(room.shown().match(/\(.\)/g)).toEqual(["(c)", "(z)", "(b)"]);
  });

  it('is taken back by "never mind", even while its verdict is pending', () => {
    const room = working(["make"]);
    const remark = room.say("try ninja", unsure("redirect"));
    room.say("never mind", NEVER_MIND);
    room.feed({ type: "verdict", remark, verdict: sure("redirect") });
    expect(room.tool("make")).toMatchObject({ frozen: false, aborted: false });
    room.finish("make");
    expect(room.shown()).toBe("build the project");
  });
});

describe('"never mind" after the remark was read', () => {
  it("reaches the executor before it can act on the remark", () => {
    const room = working(["make"]);
    room.say("delete the logs too", supplement);
    room.finish("make");
    room.say("never mind", NEVER_MIND);
    expect(room.shown()).toMatch(/delete the logs.*never mind/s);
  });

  it("stops the turn that the remark began", () => {
    const room = working(["make"]);
    room.say("never mind", NEVER_MIND);
    expect(room.tool("make")?.aborted).toBe(true);
  });
});

describe("a fragment or a re-sent edit", () => {
  it("joins the queued task that it amends, word for word, and starts no second task", () => {
    const room = working(["make"]);
    room.say("write docs for the", sure("delegate"));
    const fragment = room.say("parser module", sure("delegate", {}, "amends"));
    room.finish("make");
    expect(room.shown()).not.toContain("parser");
    room.model("Built.");
    room.model("Documented.");

    expect(room.shown()).toMatch(/write docs for the.*parser module/s);
    expect([room.events("turn-started").length, room.receipt(fragment)]).toEqual([2, "amendment → main · read"]);
  });

  it("joins the running turn if the first was read", () => {
    const room = working(["make"]);
    room.say("build the project in release mode", sure("delegate", {}, "amends"));
    room.finish("make");
    expect(room.shown()).toMatch(/build the project\n.*in release mode/s);
  });
});

describe("overruling a verdict", () => {
  it("turns a supplement into a redirect of the step it was said in", () => {
    const room = working(["npm install"]);
    room.say("pnpm", supplement);
    room.slash("/as redirect");
    room.finish("npm install");
    expect(room.shown("tool")).toContain("Interrupted");
    expect(count(room.shown(), "pnpm")).toBe(1);
  });

  it("takes up work that was stopped by mistake", () => {
    const room = working(["make"]);
    const id = room.say("add a stop button", sure("stop"));
    room.finish("make");
    room.send({ type: "overrule", id, as: { kind: "supplement" } });
    expect(room.shown()).toContain("add a stop button");
  });
});

describe("modes", () => {
  it("queue holds every remark until the turn ends, but a stop word still stops", () => {
    const room = working(["make"], { mode: "queue" });
    room.say("use ninja instead", sure("redirect"));
    room.finish("make", "built");
    expect(room.shown()).not.toContain("ninja");
    room.model("Built.");
    expect(room.shown()).toContain("ninja");
    room.say("stop", STOP);
    expect(room.state.idle).toBe(true);
  });

  it("refuse takes remarks only while idle", () => {
    const room = new Stage({ mode: "refuse" });
    room.say("build", sure("delegate"));
    room.say("add docs", supplement);
    room.model("Built.");
    room.say("add tests", sure("delegate"));
    expect(room.refusals).toEqual([expect.stringContaining("refuses remarks")]);
    expect(room.shown()).toBe("build\nadd tests");
  });
});

describe("a side chat", () => {
  const chatted = () => {
    const room = working(["make"]);
    room.prompt = false;
    const remark = room.say("which logger is best?", sure("question"));
    room.feed({ type: "reply", remark, text: "Use pino.", by: "model" });
    room.prompt = true;
    return room;
  };

  it("goes along with an order that leans on it", () => {
    const room = chatted();
    room.say("do that", supplement);
    room.finish("make");
    expect(room.shown()).toMatch(/which logger is best\?\nReception: Use pino\..*do that/s);
  });

  it("otherwise stays at reception, and the task stays open", () => {
    const room = chatted();
    room.say("add a changelog", supplement);
    room.finish("make");
    expect(room.shown()).not.toContain("pino");
    expect(room.events("turn-ended")).toEqual([]);
  });
});

it("speaks the language of the user's own words, and not of what they paste", () => {
  const room = working(["make"]);
  room.say("顺便加个测试", sure("supplement"));
  expect(room.state.settings.language).toBe("zh");
  const log = "错误：找不到模块";
  room.send({ type: "say", text: `here is the log ${log}`, pasted: [log] });
  expect(room.state.settings.language).toBe("en");
});

describe("an empty answer", () => {
  it("to the user's words is asked for again, and then fails the turn with the words kept", () => {
    const room = working(["make"]);
    room.say("add docs", supplement);
    room.finish("make");
    for (let attempt = 0; attempt < 3; attempt++) {
      room.model(attempt === 1 ? " \n" : []);
      room.wait(2000);
    }
    expect(room.events("turn-ended")).toMatchObject([{ outcome: "failed", reason: expect.stringContaining("/model") }]);
    room.say("continue", CONTINUE);
    expect(room.shown()).toMatch(/add docs.*continue/s);
  });

  it("is paid for", () => {
    const room = working(["make"]);
    room.say("add docs", supplement);
    room.finish("make");
    room.model([], "main", 700);
    expect(room.replies(room.slash("/cost"))).toEqual([expect.stringContaining("700")]);
  });

  it("to a tool's result or a notice ends the turn", () => {
    const room = working(["make"]);
    room.finish("make");
    room.model([]);
    room.send({ type: "notify", source: "ci", text: "green", wake: true });
    room.model([]);
    expect(room.events("turn-ended")).toMatchObject([{ outcome: "done" }, { outcome: "done" }]);
  });
});
