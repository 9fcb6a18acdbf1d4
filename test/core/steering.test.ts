import { describe, expect, it } from "vitest";
import { CONTINUE, command, count, PAUSE, Stage, sure, unsure, working } from "./stage.ts";

describe("a redirect", () => {
  it("enters the inbox, then cancels the step, and the turn goes on", () => {
    const room = working([command("npm run dev", { background: true }), "npm run build", "npm publish"]);
    room.say("use pnpm instead", sure("redirect"));
    room.finish("npm run build", "compiled 3 of 80");

    expect(room.transcript()).toMatchInlineSnapshot(`
      "main queued r2 now
      main cancelled s3 redirect
      main call-ended s3 npm run build interrupted
      main call-ended s4 bash npm publish not-started
      main delivered r2
      main request-started s5"
    `);
    expect(room.tool("npm run dev")?.aborted).toBe(false);
    expect(room.shown("tool")).toMatch(/Interrupted by the user's correction.*\ncompiled 3 of 80\nNot started/);
  });

  it("drops a request in flight, keeps its half-written text for display only, and asks again", () => {
    const room = new Stage();
    room.say("build the project", sure("delegate"));
    room.live.set("s1", { text: "I will use np" });
    room.say("use pnpm instead", sure("redirect"));
    room.respond("s1", [command("npm run build")]);

    expect(room.events("request-dropped")).toMatchObject([{ step: "s1", partial: "I will use np" }]);
    expect(JSON.stringify(room.sent.at(-1))).not.toContain("I will use np");
    expect(room.shown()).toMatch(/build the project.*use pnpm instead/s);
    expect(room.ran).toEqual([]);
  });

  it("spares a step that began after the user spoke", () => {
    const room = working(["npm run build", command("grep -r todo", { changes: false })]);
    const remark = room.say("hm, the other one", unsure("supplement"));
    room.finish("npm run build");
    room.feed({ type: "verdict", remark, verdict: sure("redirect") });

    expect(room.tool("grep -r todo")?.aborted).toBe(false);
    expect(room.shown()).toContain("the other one");
  });

  it("waits for a file write, which blocks", () => {
    const room = working([command("Write a.ts", { interrupt: "block", detachable: false })]);
    room.say("not that file", sure("redirect"));
    expect(room.tool("Write a.ts")?.aborted).toBe(false);
    room.finish("Write a.ts", "written");
    expect(room.shown("tool")).toBe("written");
  });
});

describe("the nearly-done guard", () => {
  const nearlyDone = (call = command("make"), settings = {}, progress = 0.93) => {
    const room = working([call], settings);
    room.live.set(room.stepOf(call.title), { text: "", progress });
    room.say("use ninja instead", sure("redirect"));
    return room;
  };

  it("lets a step at 90% finish", () => {
    const room = nearlyDone();
    room.wait(2900);
    room.finish("make", "built");
    expect(room.shown("tool")).toBe("built");
    expect(room.shown()).toContain("use ninja");
  });

  it("gives it three seconds and no more", () => {
    const room = nearlyDone();
    room.wait(3000);
    expect(room.tool("make")?.aborted).toBe(true);
  });

  it("does not cover less progress, a command that deploys, or a room that has it off", () => {
    expect(nearlyDone(command("make"), {}, 0.89).tool("make")?.aborted).toBe(true);
    expect(nearlyDone(command("make", { deeds: ["deploy"] })).tool("make")?.aborted).toBe(true);
    expect(nearlyDone(command("make"), { guard: false }).tool("make")?.aborted).toBe(true);
  });

  it("leaves the step alone if the redirect is withdrawn in time", () => {
    const room = nearlyDone();
    room.send({ type: "withdraw", id: "r2" });
    room.wait(5000);
    expect(room.tool("make")?.aborted).toBe(false);
  });
});

describe("a supplement", () => {
  it("cancels and skips nothing, and is read at the next boundary; thanks reach nobody", () => {
    const room = working(["npm run build", "npm test"]);
    const remark = room.say("add tests too", sure("supplement"));
    room.say("thanks", sure("question"));
    expect(room.receipt(remark)).toBe("supplement → main · unread");
    room.finish("npm run build");
    room.finish("npm test");

    expect(room.events("cancelled")).toEqual([]);
    expect(room.sent.at(-1)?.request.messages.map(({ role }) => role)).toEqual([
      "user",
      "assistant",
      "tool",
      "tool",
      "user",
    ]);
    expect(room.shown()).not.toContain("thanks");
    expect(room.receipt(remark)).toBe("supplement → main · read");
  });

  it("moves a command to the background, alive and with its output, after waiting 10 s behind it", () => {
    const room = working(["npm run build", "npm test"]);
    room.wait(60_000);
    room.live.set(room.stepOf("npm run build"), { text: "compiled 40 of 80" });
    room.say("add tests too", sure("supplement"));
    room.wait(9999);
    expect(room.shown()).not.toContain("add tests");
    room.wait(1);

    expect(room.tool("npm run build")?.aborted).toBe(false);
    expect(room.shown("tool")).toMatch(/as job s2.*compiled 40 of 80\nNot started/s);
    room.finish("npm run build", "all built");
    room.model("Tests added.");
    expect(room.shown()).toMatch(/from="job".*all built/s);
  });

  it("does not count time spent paused against the command", () => {
    const room = working(["npm run build"]);
    room.say("add tests too", sure("supplement"));
    room.wait(4000);
    room.say("hold on", PAUSE);
    room.wait(60_000);
    room.say("continue", CONTINUE);
    room.wait(5999);
    expect(room.shown()).not.toContain("add tests");
    room.wait(1);
    expect(room.shown()).toContain("add tests");
  });

  it("wakes a tool that waits", () => {
    const wait = command("Wait", {
      changes: false,
      detachable: false,
      request: { kind: "wait", job: "s2", seconds: 600 },
    });
    const room = working([command("npm test", { background: true }), wait]);
    room.say("add docs too", sure("supplement"));
    expect(room.shown("tool")).toContain("Job s2 is still running.");
    expect(room.shown()).toContain("add docs too");
  });

  it("for afterwards is hidden until the turn ends, and never hurries a command", () => {
    const room = working(["npm run build"]);
    room.say("then update the changelog", sure("supplement", { afterwards: true }));
    room.send({ type: "notify", source: "ci", text: "green" });
    room.wait(60_000);
    room.finish("npm run build", "built");
    expect(room.shown("tool")).toBe("built");
    expect(room.shown()).not.toContain("changelog");
    room.model("Built.");
    expect(room.shown()).toContain("changelog");
    expect(room.events("turn-started")).toHaveLength(2);
  });

  it("sent now moves the command to the background at once", () => {
    const room = working(["npm run build"]);
    const id = room.say("add tests too", sure("supplement"));
    room.send({ type: "promote", id });
    expect(room.tool("npm run build")?.aborted).toBe(false);
    expect(room.shown()).toContain("add tests too");
  });
});

describe("a prohibition", () => {
  const forbidding = sure("supplement", { forbidding: true });

  it("is read before the next call that changes things, while the running test goes on", () => {
    const room = working(["npm test", command("git status", { changes: false }), "git commit", "git push"]);
    room.say("don't push", forbidding);
    room.finish("npm test");
    room.finish("git status");

    expect(room.ran).toEqual(["npm test", "git status"]);
    expect(count(room.shown("tool"), "Not started")).toBe(2);
    expect(room.shown()).toContain("don't push");
  });

  it("also stops calls that the model was still writing", () => {
    const room = working(["npm test"]);
    room.finish("npm test");
    room.say("don't push", forbidding);
    room.model(["git push"]);
    expect(room.ran).toEqual(["npm test"]);
  });

  it.each(["but don't push", "接着跑，不过先别推"])("is a redirect where waiting would break it: %s", (text) => {
    const room = working([command("npm test && git commit -a && git push", { deeds: ["commit", "push"] })]);
    room.live.set("s2", { text: "", progress: 0.99 });
    room.say(text, forbidding);
    expect(room.running.get("s2")?.aborted).toBe(true);
  });

  it("spares a command that does something else", () => {
    const room = working([command("git push", { deeds: ["push"] })]);
    room.say("push it, but don't delete the branch", forbidding);
    expect(room.tool("git push")?.aborted).toBe(false);
  });
});

describe("doubt", () => {
  it("starts nothing that changes things until the verdict", () => {
    const room = working(["npm test", command("ls", { changes: false }), "git push"]);
    const remark = room.say("the remote is shared", unsure("supplement"));
    room.finish("npm test");
    room.finish("ls");
    expect(room.ran).toEqual(["npm test", "ls"]);
    room.feed({ type: "verdict", remark, verdict: sure("supplement") });
    expect(room.ran).toEqual(["npm test", "ls", "git push"]);
  });

  it("freezes the command on a lean to redirect, and a harmless verdict thaws it", () => {
    const room = working(["npm install"]);
    const remark = room.say("pnpm?", unsure("redirect"));
    expect(room.tool("npm install")).toMatchObject({ frozen: true, aborted: false });
    room.feed({ type: "verdict", remark, verdict: sure("question") });
    expect(room.tool("npm install")).toMatchObject({ frozen: false, aborted: false });
  });

  it("leaves a likely stop paused after 5 s, says so, and loses no words", () => {
    const room = working(["npm install"]);
    const remark = room.say("enough of that", unsure("stop"));
    room.wait(5000);
    expect(room.tool("npm install")).toMatchObject({ frozen: true, aborted: false });
    expect(room.replies(remark)).toEqual([expect.stringContaining("paused")]);

    room.say("go on", CONTINUE);
    room.finish("npm install");
    expect(room.shown()).toMatch(/enough of that.*go on/s);
  });

  it("sends a likely redirect now, with the command thawed in the background", () => {
    const room = working(["npm install"]);
    room.say("pnpm", unsure("redirect"));
    room.wait(5000);
    expect(room.tool("npm install")).toMatchObject({ frozen: false, aborted: false });
    expect(room.shown()).toContain("pnpm");
  });

  it("both answers and forwards a doubtful question", () => {
    const room = working(["npm install"]);
    const remark = room.say("isn't that cached?", unsure("question"));
    room.feed({ type: "verdict", remark });
    room.finish("npm install");
    expect(room.events("answering")).toMatchObject([{ remark }]);
    expect(room.shown()).toContain("isn't that cached?");
  });

  it("keeps verdicts in the order spoken", () => {
    const room = working(["npm install"]);
    const first = room.say("first", unsure("supplement"));
    room.say("second", sure("supplement"));
    room.feed({ type: "verdict", remark: first, verdict: sure("supplement") });
    room.finish("npm install");
    expect(room.shown()).toMatch(/first.*second/s);
  });

  it("does not end the turn while a verdict is pending", () => {
    const room = working(["npm install"]);
    room.finish("npm install");
    const remark = room.say("and the docs", unsure("supplement"));
    room.model("Done.");
    room.feed({ type: "verdict", remark, verdict: sure("supplement") });
    expect(room.events("turn-ended")).toEqual([]);
    expect(room.shown()).toContain("and the docs");
  });
});
