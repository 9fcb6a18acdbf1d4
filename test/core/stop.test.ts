import { describe, expect, it } from "vitest";
import { CONTINUE, command, needsApproval, PAUSE, STOP, sure, unsure, working } from "./stage.ts";

const server = command("npm run dev", { background: true });

describe("a stop", () => {
  it("ends the session, and says so only once every process has gone", () => {
    const room = working([server, "npm run build", "npm publish"]);
    const remark = room.say("stop", STOP);
    room.finish("npm run build");
    expect(room.replies(remark)).toEqual([]);
    room.finish("npm run dev");
    expect(room.transcript()).toMatchInlineSnapshot(`
      "main latched stopped
      main cancelled s2 stop
      main cancelled s3 stop
      main call-ended s3 npm run build interrupted
      main call-ended s4 bash npm publish not-started
      main turn-ended stopped
      main job-ended s2 npm run dev interrupted
      main queued notice:1 quiet
      reply Stopped. Say "continue" to take it up again.
      idle"
    `);
  });

  it("of the turn spares background jobs", () => {
    const room = working([server, "npm run build"]);
    room.say("stop, but keep the server", sure("stop", { scope: "turn" }));
    expect([room.tool("npm run build")?.aborted, room.tool("npm run dev")?.aborted]).toEqual([true, false]);
  });

  it("of the step ends that command, tells the executor why, and the task goes on", () => {
    const room = working([server, "npm run build"]);
    room.say("kill that command", sure("stop", { scope: "step" }));
    room.finish("npm run build");
    expect(room.tool("npm run dev")?.aborted).toBe(false);
    expect(room.shown()).toContain("kill that command");
  });

  it.each(["kill the dev server", "把后台那个关了", "/stop step s2"])(
    "of a named job spares the running command: %s",
    (text) => {
      const room = working([server, "npm run build"]);
      room.say(text, sure("stop", { scope: "step" }));
      expect([room.tool("npm run build")?.aborted, room.tool("npm run dev")?.aborted]).toEqual([false, true]);
    },
  );

  it("ignores progress", () => {
    const room = working(["make"]);
    room.live.set("s2", { text: "", progress: 0.99 });
    room.say("stop", STOP);
    expect(room.tool("make")?.aborted).toBe(true);
  });

  it("jumps ahead of a doubtful remark, whose late verdict restarts nothing", () => {
    const room = working(["make"]);
    const earlier = room.say("or with ninja", unsure("supplement"));
    const hiring = room.say("@bob and the tests", sure("delegate"));
    room.say("stop", STOP);
    expect(room.tool("make")?.aborted).toBe(true);
    room.finish("make");
    const requests = room.sent.length;
    room.feed({ type: "verdict", remark: earlier, verdict: sure("redirect") });

    expect(room.sent).toHaveLength(requests);
    expect([earlier, hiring].map(room.receipt)).toEqual(["redirect → main · unread", "new task → bob · unread"]);
  });

  it("reaches a retry sleep", () => {
    const room = working(["make"]);
    room.finish("make");
    room.fails("transient", 30_000);
    room.say("stop", STOP);
    room.wait(60_000);
    expect([room.sent.length, room.state.idle]).toEqual([2, true]);
  });

  it("reaches a wait for approval", () => {
    const room = working([needsApproval("rm -r build")], { approve: "ask" });
    room.say("stop", STOP);
    room.send({ type: "approve", id: "s2", decision: "once" });
    expect(room.ran).toEqual([]);
    expect(room.events("call-ended")).toMatchObject([{ outcome: "not-started" }]);
  });

  it("reaches a compaction", () => {
    const room = working(["make"]);
    room.slash("/compact");
    room.finish("make");
    room.say("stop", STOP);
    room.respond("s3", "notes");
    expect([room.events("request-dropped").length, room.events("compacted").length, room.state.idle]).toEqual([
      1,
      0,
      true,
    ]);
  });

  it("reaches an answer that reception is still writing, when nothing else runs", () => {
    const room = working(["make"]);
    room.finish("make");
    room.model("Done.");
    room.prompt = false;
    const question = room.say("why did that take so long?", sure("status"));
    room.say("stop", STOP);
    expect(room.replies(question)).toEqual([expect.stringContaining("unanswered")]);
    expect(room.state.idle).toBe(true);
  });

  it("in direct mode ends the turn only, and other remarks steer untriaged", () => {
    const room = working([server, "npm run build"]);
    room.slash("/direct");
    const steer = room.say("how far along? use pnpm instead", sure("redirect"));
    expect([room.receipt(steer), room.tool("npm run build")?.aborted]).toEqual(["supplement → main · unread", false]);
    room.say("stop", STOP);
    expect([room.tool("npm run build")?.aborted, room.tool("npm run dev")?.aborted]).toEqual([true, false]);

    room.slash("/reception");
    expect(room.receipt(room.say("what is a mutex?", sure("question")))).toBe("question → reception");
  });
});

describe("the latch", () => {
  const stopped = () => {
    const room = working([server, "make"]);
    room.say("then the docs", sure("delegate"));
    room.say("stop the turn", sure("stop", { scope: "turn" }));
    room.finish("make");
    return room;
  };

  it("is opened by no notice, question, prohibition or queued remark", () => {
    const room = stopped();
    room.finish("npm run dev");
    room.send({ type: "notify", source: "ci", text: "continue", wake: true });
    room.say("what happened?", sure("status"));
    room.feed({ type: "verdict", remark: room.say("was that needed?", unsure("question")) });
    room.say("and don't push", sure("supplement", { forbidding: true }));
    room.say("later, add tests", sure("supplement", { afterwards: true }));
    room.wait(60_000);
    expect(room.sent).toHaveLength(1);
  });

  it('is opened by "continue", which takes up the task before the queue', () => {
    const room = stopped();
    room.say("continue", CONTINUE);
    expect(room.events("turn-started").at(-1)).toMatchObject({ task: "build the project", resumes: true });
    expect(room.shown()).not.toContain("the docs");
    room.model("Built.");
    expect(room.shown()).toContain("the docs");
  });

  it("is opened by a new order, which goes before the queue", () => {
    const room = stopped();
    room.say("fix the lint errors", sure("delegate"));
    expect(room.shown()).toContain("lint errors");
    expect(room.shown()).not.toContain("the docs");
  });

  it("stays closed for a supplement in the same breath as the stop", () => {
    const room = working(["make"]);
    room.say("stop, and note that the port is 81", {
      ...STOP,
      cue: undefined,
      acts: [{ kind: "stop" }, { kind: "supplement" }],
    });
    room.finish("make");
    expect(room.sent).toHaveLength(1);
  });
});

describe("a pause", () => {
  it("freezes the command, and the same command goes on afterwards", () => {
    const room = working(["make", "make install"]);
    room.say("hold on", PAUSE);
    expect(room.tool("make")).toMatchObject({ frozen: true, aborted: false });
    room.say("continue", CONTINUE);
    expect(room.tool("make")?.frozen).toBe(false);
    room.finish("make");
    expect(room.ran).toEqual(["make", "make install"]);
  });

  it("keeps an answer that was on its way, and starts none of its calls", () => {
    const room = working(["make"]);
    room.finish("make");
    room.say("hold on", PAUSE);
    room.model(["make install"]);
    expect(room.ran).toEqual(["make"]);
    room.say("continue", CONTINUE);
    expect(room.ran).toEqual(["make", "make install"]);
  });

  it("is ended by a redirect, which cancels the frozen command", () => {
    const room = working(["make"]);
    room.say("hold on", PAUSE);
    room.say("use ninja", sure("redirect"));
    expect(room.tool("make")?.aborted).toBe(true);
  });
});
