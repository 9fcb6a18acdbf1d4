import { describe, expect, it } from "vitest";
import { NO_USAGE } from "../../src/state/usage.ts";
import { CONTINUE, command, count, needsApproval, sure, unsure, working } from "./stage.ts";

const NEARLY_FULL = 120_000;

describe("compaction", () => {
  it("keeps the open task and standing prohibitions word for word, and reissues nothing that was handled", () => {
    const room = working(["make"]);
    room.say("delete nothing", sure("supplement", { forbidding: true }));
    room.say("rename foo", sure("supplement"));
    room.finish("make");
    room.model("Built and renamed.");
    room.say("write the docs", sure("delegate"));
    room.say("in French", sure("supplement"));
    room.model(["ls docs"], "main", NEARLY_FULL);
    room.finish("ls docs");
    room.model("The notes.");

    expect(room.shown()).toMatch(/The notes\..*delete nothing.*write the docs.*in French/s);
    expect(room.shown()).not.toMatch(/rename foo|build the project/);
  });

  it("loses no remark made while it runs", () => {
    const room = working(["make"]);
    room.slash("/compact");
    room.finish("make");
    room.say("add docs", sure("supplement"));
    room.model("The notes.");
    expect(count(room.shown(), "add docs")).toBe(1);
  });

  it("works on an idle executor, and starts no turn", () => {
    const room = working(["make"]);
    room.finish("make");
    room.model("Built.");
    room.slash("/compact");
    room.model("The notes.");
    expect([room.sent.length, room.state.idle, room.state.executors.get("main")?.history.length]).toEqual([3, true, 1]);
  });

  it("follows an overflow, and sends less each time that its own request overflows", () => {
    const room = working(["make"]);
    room.finish("make", "x".repeat(2000));
    room.fails("overflow");
    room.fails("overflow");
    room.model("The notes.");
    const [first, second] = room.sent
      .filter(({ compacts }) => compacts)
      .map(({ request }) => JSON.stringify(request.messages).length);
    expect(second).toBeLessThan(first);
    expect(room.shown()).toMatch(/The notes\..*build the project/s);
  });

  it("gives up on a task that cannot fit, and leaves the room usable", () => {
    const room = working(["make"]);
    room.finish("make");
    room.fails("overflow");
    room.model("The notes.");
    room.fails("overflow");
    expect(room.events("turn-ended")).toMatchObject([{ outcome: "failed" }]);

    room.say("something smaller", sure("delegate"));
    room.fails("overflow");
    room.model("New notes.");
    expect(room.shown()).toMatch(/New notes\..*something smaller/s);
    expect(room.shown()).not.toContain("build the project");
  });
});

describe("recovery", () => {
  it("keeps every accepted remark, gives every call a result, and reruns nothing", () => {
    const room = working([command("npm run dev", { background: true }), "npm run migrate", "npm test"]);
    room.say("add docs", sure("supplement"));
    room.say("hm, staging", unsure("redirect"));
    room.transcript();
    room.crash();
    room.wait(60_000);
    expect(room.transcript()).toMatchInlineSnapshot(`
      "opened
      main latched interrupted
      main cancelled s2 exit
      main cancelled s3 exit
      main job-ended s2 npm run dev interrupted
      main queued notice:1 quiet
      main call-ended s3 npm run migrate interrupted
      main announced
      main queued r3 boundary
      main call-ended s4 bash npm test not-started
      main turn-ended interrupted
      idle"
    `);

    room.say("continue", CONTINUE);
    expect(room.shown()).toMatch(/build the project.*add docs.*hm, staging/s);
    expect(room.shown("tool")).toContain("Interrupted when Posy exited. It may have done part of its work.");
    expect(room.ran).toEqual(["npm run dev", "npm run migrate"]);
  });

  it("forgets an approval that was waiting", () => {
    const room = working([needsApproval("rm x")], { approve: "ask" });
    room.crash();
    room.send({ type: "approve", id: "s2", decision: "once" });
    expect(room.ran).toEqual([]);
  });
});

it("tells the user when the output limit has cut a final answer short", () => {
  const room = working(["make"]);
  room.finish("make");
  const message = { role: "assistant" as const, parts: [{ type: "text" as const, text: "The cause is" }] };
  const step = room.state.executors.get("main")?.request?.id ?? "";
  room.feed({ type: "model-done", step, outcome: { ok: true, message, usage: NO_USAGE, cut: true } });
  expect(room.events("announced")[0]?.text).toContain("cut off");
});

it("names a turn that follows a question in prose by the reply too, since that may be a new task", () => {
  const room = working(["make"]);
  room.finish("make");
  room.model("Built. Anything else?");
  room.say("add dark mode", sure("delegate"));
  expect(room.events("turn-started").at(-1)?.task).toBe("add dark mode ← build the project");
});
