import { describe, expect, it } from "vitest";
import { statusReport } from "../../src/views/status.ts";
import { CONTINUE, command, PAUSE, STOP, Stage, subagent, sure, working } from "./stage.ts";

/** Two executors that run the same tool with the same arguments. */
function pair() {
  const room = new Stage();
  const steps = ["alice", "bob"].map((name) => {
    room.say(`@${name} test the ${name} module`, sure("question"));
    room.model(["npm test"], name);
    return room.state.executors.get(name)?.call ?? "";
  });
  return { room, aborted: () => steps.map((step) => room.running.get(step)?.aborted), steps };
}

describe("several executors", () => {
  it.each([
    sure("stop", { target: "alice" }),
    sure("stop", { scope: "step", target: "alice" }),
    sure("redirect", { target: "alice" }),
  ])("lose only the command of the one that is meant: %j", (verdict) => {
    const { room, aborted } = pair();
    room.say("you there", verdict);
    expect(aborted()).toEqual([true, false]);
  });

  it("all stop when none is named", () => {
    const { room, aborted } = pair();
    room.say("stop", STOP);
    expect(aborted()).toEqual([true, true]);
  });

  it("lose nothing to a redirect that picks out neither", () => {
    const { room, aborted } = pair();
    room.say("use pnpm instead", sure("redirect"));
    expect(aborted()).toEqual([false, false]);
    expect(room.shown("user", "bob")).toContain("use pnpm");
  });

  it("all hear a prohibition", () => {
    const { room } = pair();
    expect(room.receipt(room.say("don't push", sure("supplement", { forbidding: true })))).toBe(
      "prohibition → bob, alice · unread",
    );
  });

  it("keep a remark for the one it was said to, whoever is in view later", () => {
    const { room, steps } = pair();
    room.say("add docs", sure("supplement"));
    room.slash("/direct alice");
    for (const step of steps) room.end(step);
    expect(["alice", "bob"].map((name) => room.shown("user", name).includes("add docs"))).toEqual([false, true]);
  });

  it("come from a request for parallel work, while a plain new task queues", () => {
    const room = working(["make"]);
    expect(room.receipt(room.say("then lint", sure("delegate")))).toBe("new task → main · unread");
    expect(room.receipt(room.say("meanwhile, write docs", sure("delegate", {}, "parallel")))).toBe(
      "new task → helper · read",
    );
  });

  it.each(["@types/node is missing", "@Override is missing", "@media queries too", "@README.md has it"])(
    "do not come from %s",
    (text) => {
      const room = working(["make"]);
      room.say(text, sure("supplement"));
      expect([...room.state.executors.keys()]).toEqual(["main"]);
    },
  );

  it("do not come from a stop with a mistyped name, which stops nobody", () => {
    const { room, aborted } = pair();
    expect(room.replies(room.say("@bbo stop", STOP))).toEqual([expect.stringContaining("main, alice, bob")]);
    expect(aborted()).toEqual([false, false]);
  });

  it("report how to merge a worktree", () => {
    const room = new Stage();
    room.prompt = false;
    room.say("@alice write docs", sure("delegate"));
    room.feed({ type: "forked", executor: "alice", worktree: { path: "/tree", branch: "b", base: "c" } });
    room.model("Written.", "alice");
    room.feed({ type: "collected", executor: "alice", result: { summary: "docs.md | 3", merge: "sh merge" } });
    expect(room.sent[0].request.system).toContain("/tree");
    expect(room.events("announced").at(-1)?.text).toMatch(/docs\.md \| 3\n.*sh merge/);
  });
});

describe("a subagent", () => {
  const withScout = (traits = {}) => {
    const room = working([subagent("scout", traits)]);
    room.model(["grep -r todo"], "scout");
    return room;
  };

  it("gives its final words to the call that waits for it", () => {
    const room = withScout();
    room.finish("grep -r todo");
    room.model("Found three.", "scout");
    expect([room.shown("tool"), room.state.executors.has("scout")]).toEqual(["Found three.", false]);
  });

  it("in the background reports as a job", () => {
    const room = withScout({ background: true });
    room.model("Started a scout.");
    room.finish("grep -r todo");
    room.model("Found three.", "scout");
    expect(room.shown()).toMatch(/from="job".*Found three/s);
  });

  it("stands in the task tree with jobs", () => {
    const room = working([command("npm run dev", { background: true }), subagent("scout")]);
    room.model(["grep -r todo"], "scout");
    room.live.set(room.stepOf("grep -r todo"), { text: "a.ts: todo", progress: 0.5 });
    room.wait(2000);
    expect(statusReport(room)).toMatchInlineSnapshot(`
      "main: running Subagent scout (2.0 s)
        task: build the project
        job s2: npm run dev (2.0 s)
        scout: running grep -r todo (2.0 s, 50%)
          │ a.ts: todo
          task: work of scout"
    `);
  });

  it("can be steered and stopped by name, and its parent goes on", () => {
    const room = withScout();
    room.say("@scout only in src", sure("redirect"));
    room.finish("grep -r todo");
    expect(room.shown("user", "scout")).toContain("only in src");
    room.say("@scout stop", STOP);
    expect(room.shown("tool")).toContain("Interrupted by the user");
  });

  it("pauses, resumes and stops with its parent", () => {
    const room = withScout();
    room.say("@main hold on", PAUSE);
    expect(room.tool("grep -r todo")?.frozen).toBe(true);
    room.say("@main continue", CONTINUE);
    expect(room.tool("grep -r todo")?.frozen).toBe(false);
    room.say("stop the turn", sure("stop", { scope: "turn" }));
    room.finish("grep -r todo");
    expect(room.state.idle).toBe(true);
  });

  it("hears a prohibition, and hands what it has not read to its parent", () => {
    const room = withScout();
    expect(room.receipt(room.say("don't push", sure("supplement", { forbidding: true })))).toBe(
      "prohibition → main, scout · unread",
    );
    room.say("@scout look in docs too", sure("supplement"));
    room.say("@scout stop", STOP);
    room.finish("grep -r todo");
    expect(room.shown()).toMatch(/don't push.*look in docs too/s);
  });
});

describe("a job", () => {
  it("cannot be killed by another executor", () => {
    const room = working([command("npm run dev", { background: true })]);
    room.say("@bob tidy up", sure("delegate"));
    room.model([command("Kill", { request: { kind: "kill", job: "s2" } })], "bob");
    expect(room.tool("npm run dev")?.aborted).toBe(false);
  });

  it("gives its result once, to the call that waits for it", () => {
    const room = working([
      command("npm test", { background: true }),
      command("Wait", { detachable: false, request: { kind: "wait", job: "s2", seconds: 60 } }),
    ]);
    room.finish("npm test", "all green");
    expect([room.shown("tool").includes("all green"), room.shown().includes("all green")]).toEqual([true, false]);
  });
});
