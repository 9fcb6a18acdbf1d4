import { describe, expect, it } from "vitest";
import type { Abilities } from "../../src/protocol/agent.ts";
import { statusReport } from "../../src/views/status.ts";
import { CONTINUE, command, count, needsApproval, PAUSE, STOP, Stage, sure, unsure } from "./stage.ts";

function atWork(abilities: Partial<Abilities> = {}, settings = {}, running = command("make")) {
  const room = new Stage(settings);
  room.send({ type: "hire", name: "main", agent: "outsider" });
  room.say("build the project", sure("delegate"));
  const agent = () => room.agents.get("main") as NonNullable<ReturnType<typeof room.agents.get>>;
  agent().ready(abilities, "session-1");
  const call = agent().call(running);
  return { room, agent, call, last: () => agent().got.at(-1)?.text };
}

describe("a redirect to an outside agent", () => {
  it("cancels, awaits confirmation and prompts again, in the same turn", () => {
    const { room, agent, last } = atWork();
    const id = room.say("use ninja", sure("redirect"));
    expect([agent().cancelled, agent().got.length]).toEqual([true, 1]);
    agent().finish();
    expect(last()).toMatch(/cut short.*use ninja$/s);
    agent().read();
    expect(room.receipt(id)).toBe("redirect → main · turn cancelled and sent anew · read");
    expect(room.events("turn-started")).toHaveLength(1);
  });

  it("steers and ends just the step, where the agent can", () => {
    const { room, agent, call } = atWork({ steer: true, cancelStep: true });
    const id = room.say("use ninja", sure("redirect"));
    expect(agent().calls.get(call)).toBe("ending");
    agent().end(call, "failed");
    expect([agent().cancelled, agent().got.at(-1)]).toEqual([false, { text: "use ninja", steers: true }]);
    expect(room.receipt(id)).toContain("step cancelled");
  });

  it("kills nothing in doubt, and breaks in once the command is over", () => {
    const { room, agent, call } = atWork({ freeze: true });
    room.say("ninja?", unsure("redirect"));
    expect(agent().frozen).toBe(true);
    room.wait(5000);
    expect([agent().frozen, agent().cancelled]).toEqual([false, false]);
    agent().end(call);
    expect(agent().cancelled).toBe(true);
  });

  it("ends an agent that ignores the cancel, and tells the next one what has happened", () => {
    const { room, agent, last } = atWork();
    const hung = agent();
    room.say("use ninja", sure("redirect"));
    room.wait(7000);
    expect(agent()).not.toBe(hung);
    agent().ready({}, "session-2");
    expect(last()).toMatch(/taking over.*build the project.*make.*use ninja$/s);
  });
});

describe("a supplement to an outside agent", () => {
  it("waits where it cannot be steered, and can be withdrawn meanwhile", () => {
    const { room, agent, call, last } = atWork();
    const [kept, dropped] = [room.say("add tests", sure("supplement")), room.say("add docs", sure("supplement"))];
    room.wait(60_000);
    room.send({ type: "withdraw", id: dropped });
    expect(room.receipt(kept)).toBe("supplement → main · waits for the turn to end · unread");
    agent().end(call);
    expect(agent().cancelled).toBe(false);
    agent().finish();
    expect(last()).toBe("add tests");
  });

  it("goes again if the turn ends with the steer unread, and cannot be withdrawn once sent", () => {
    const { room, agent, last } = atWork({ steer: true });
    const id = room.say("add tests", sure("supplement"));
    room.send({ type: "withdraw", id });
    expect(room.refusals).toEqual(["Too late: it has been sent to the agent."]);
    agent().finish();
    expect([agent().got.map(({ steers }) => steers), last()]).toEqual([[false, true, false], "add tests"]);
  });

  it("is a redirect if it forbids and cannot be steered, and the prompt that carries it goes on", () => {
    const { room, agent, last } = atWork();
    room.say("don't push", sure("supplement", { forbidding: true }));
    expect(agent().cancelled).toBe(true);
    agent().finish();
    expect([last(), agent().cancelled]).toEqual([expect.stringMatching(/don't push$/), false]);
  });

  it("denies changes until a steered prohibition is read", () => {
    const { room, agent } = atWork({ steer: true });
    room.say("don't push", sure("supplement", { forbidding: true }));
    expect(agent().calls.get(agent().call(command("git push"), true))).toBe("denied");
    agent().read();
    expect(agent().calls.get(agent().call(command("git commit"), true))).toBe("running");
    expect(agent().cancelled).toBe(false);
  });

  it("moves a long command to the background, where the agent can", () => {
    const { room, agent, call } = atWork({ steer: true, background: true });
    room.say("add tests", sure("supplement"));
    room.wait(10_000);
    expect(agent().calls.get(call)).toBe("job");
  });
});

describe("stopping an outside agent", () => {
  it('says "stopped" only once the agent has confirmed', () => {
    const { room, agent, call } = atWork();
    const id = room.say("stop", STOP);
    agent().end(call, "failed");
    expect(room.replies(id)).toEqual([]);
    agent().finish();
    expect(room.replies(id)[0]).toMatch(/^Stopped/);
    expect(room.events("call-ended")[0]?.outcome).toBe("interrupted");
  });

  it("says plainly that a job may still run, when the agent cannot end it", () => {
    const { room, agent, call } = atWork();
    agent().end(call, "backgrounded");
    room.say("stop", STOP);
    expect(room.events("announced").at(-1)?.text).toBe("main cannot end its jobs, so this may still run: make");
  });

  it("ends a paused agent's step without telling it to go on", () => {
    const { room, agent } = atWork({ steer: true, cancelStep: true });
    room.say("wait", PAUSE);
    room.send({ type: "stop", scope: "step" });
    expect([agent().cancelled, agent().got.length]).toEqual([true, 1]);
  });

  it("pauses one that cannot be frozen after its command, and carries on when told", () => {
    const { room, agent, call, last } = atWork();
    room.say("wait", PAUSE);
    expect(agent().cancelled).toBe(false);
    agent().end(call);
    agent().finish();
    expect(agent().got).toHaveLength(1);
    room.say("continue", CONTINUE);
    expect(last()).toMatch(/^Carry on/);
  });
});

describe("an outside agent", () => {
  it("asks through Posy's approvals", () => {
    const { room, agent } = atWork({}, { approve: "ask" });
    const id = agent().call(needsApproval("rm -r build"), true);
    expect(agent().calls.get(id)).toBe("asking");
    room.send({ type: "approve", id: room.stepOf("rm -r build"), decision: "once" });
    expect(agent().calls.get(id)).toBe("running");
  });

  it("may ask about a call that it has already reported as running", () => {
    const { room, agent, call } = atWork({}, { approve: "ask" });
    agent().calls.set(call, "asking");
    agent().tell({
      kind: "call",
      call: { id: call, title: "make", kind: "command" },
      traits: needsApproval("make"),
      asks: true,
    });
    expect(agent().calls.get(call)).toBe("asking");
    room.send({ type: "approve", id: room.stepOf("make"), decision: "once" });
    expect(agent().calls.get(call)).toBe("running");
  });

  it("keeps its inbox when it dies", () => {
    const { room, agent, last } = atWork({ steer: true });
    room.say("add tests", sure("supplement"));
    agent().tell({ kind: "gone", reason: "It ended with exit code 1." });
    expect(room.events("announced").at(-1)?.text).toContain("exit code 1");
    room.say("continue", CONTINUE);
    agent().ready({}, "session-1");
    expect([count(last() ?? "", "add tests"), last()?.includes("taking over")]).toEqual([1, false]);
  });

  it("gets the questions that need a model, when reception has none, and they open no latch", () => {
    const { room, agent, last } = atWork({ steer: true });
    room.say("how far along?", sure("status", {}, "progress"));
    expect(agent().got).toHaveLength(1);
    room.say("what is ninja?", sure("question"));
    expect(last()).toBe("what is ninja?");
    room.say("stop", STOP);
    agent().finish();
    room.say("what is make?", sure("question"));
    expect(agent().prompting).toBe(false);
  });

  it("hands its work to the built-in executor as a record", () => {
    const { room, agent } = atWork();
    room.slash("/hire main posy");
    expect(room.replies("r2")).toEqual(["main is at work. Stop it first."]);
    agent().finish();
    room.slash("/hire main posy");
    room.say("now test it", sure("delegate"));
    expect(room.agents.size).toBe(0);
    expect(room.sent.at(-1)?.request.messages.map(({ role }) => role)).toEqual(["user", "user"]);
    expect(room.shown()).toMatch(/build the project.*make.*now test it/s);
  });
});

describe("a status answer about an outside agent", () => {
  it.each([true, false])("says when no output is to be expected (live output: %s)", (liveOutput) => {
    const { room } = atWork({ liveOutput });
    expect(statusReport(room).includes("no output until")).toBe(!liveOutput);
  });
});

it("tells an agent in a worktree what that lacks, once", () => {
  const room = new Stage();
  room.prompt = false;
  room.send({ type: "hire", name: "bob", agent: "outsider" });
  room.say("@bob test it", sure("delegate"));
  room.feed({ type: "forked", executor: "bob", worktree: { path: "/bob", branch: "bob", base: "abc" } });
  const bob = room.agents.get("bob");
  bob?.ready();
  room.say("@bob and lint it", sure("supplement"));
  bob?.finish();
  expect(bob?.got.map(({ text }) => text.includes("node_modules"))).toEqual([true, false]);
});

describe("overruling a remark for an outside agent", () => {
  it.each([{ kind: "question" }, { kind: "supplement", afterwards: true }, { kind: "redirect", target: "bob" }])(
    "is too late once it has been sent: %j",
    (as) => {
      const { room, agent } = atWork({ steer: true });
      room.send({ type: "hire", name: "bob", agent: "posy" });
      const id = room.say("@main add docs", sure("supplement"));
      room.send({ type: "overrule", id, as });
      agent().read();
      expect(room.receipt(id)).toMatch(/^supplement → main · .* · read$/);
    },
  );

  it("can still hurry it, and sends it no second time", () => {
    const { room, agent, call } = atWork({ steer: true, cancelStep: true });
    const id = room.say("use ninja", sure("supplement"));
    room.slash(`/as redirect ${id}`);
    expect([agent().calls.get(call), agent().got.length]).toEqual(["ending", 2]);
  });

  it("leaves no word of the agent on the receipt of one that goes elsewhere", () => {
    const { room } = atWork();
    room.send({ type: "hire", name: "bob", agent: "posy" });
    const id = room.say("@main add docs", sure("supplement"));
    room.send({ type: "overrule", id, as: { kind: "delegate", target: "bob" } });
    expect(room.receipt(id)).toMatch(/→ bob · (un)?read$/);
  });
});
