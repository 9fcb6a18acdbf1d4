import { describe, expect, it } from "vitest";
import { CONTINUE, command, PAUSE, STOP, Stage, subagent, sure, unsure, working } from "./stage.ts";

const supplement = sure("supplement");
const forbidding = sure("supplement", { forbidding: true });
const amends = sure("supplement", {}, "amends");

/** `main` and `bob` at work, with `focus` the last to have been spoken to. */
function two(focus: string) {
  const room = working(["make"]);
  room.say("@bob write the docs", sure("delegate"));
  room.model(["mkdocs build"], "bob");
  room.say(`@${focus} be quick`, supplement);
  return room;
}

describe("the focus", () => {
  it("stays put when a prohibition reaches everyone", () => {
    const room = two("main");
    room.say("don't push", forbidding);
    expect(room.receipt(room.say("add tests", supplement))).toContain("→ main");
  });

  it('stays put when "continue" reaches everyone', () => {
    const room = two("main");
    room.say("stop", STOP);
    for (const title of ["make", "mkdocs build"]) room.finish(title);
    room.say("continue", CONTINUE);
    expect(room.receipt(room.say("add tests", supplement))).toContain("→ main");
  });
});

describe("a prohibition", () => {
  it("said after a stop reaches all whom it stopped", () => {
    const room = two("main");
    room.say("stop", STOP);
    for (const title of ["make", "mkdocs build"]) room.finish(title);
    const remark = room.say("don't push", forbidding);
    expect(room.replies(remark)).toHaveLength(1);
    room.say("continue", CONTINUE);
    expect(room.shown("user", "bob")).toContain("don't push");
  });

  it.each(["don't interrupt the install", "do not kill the install", "别中断安装", "安装不要停"])(
    "of ending a command does not end it: %s",
    (text) => {
      const room = working([command("npm install", { deeds: ["install"] })]);
      room.say(text, forbidding);
      expect(room.tool("npm install")?.aborted).toBe(false);
    },
  );

  it("ends a command that was moved to the background and would break it, and spares a server", () => {
    const server = command("rm -r dist && npm run dev", { deeds: ["delete"], background: true });
    const room = working([server, command("npm test && git push", { deeds: ["push"] })]);
    room.slash("/background");
    room.say("don't push, and don't delete anything", forbidding);
    expect([room.tool("npm test && git push")?.aborted, room.tool(server.title)?.aborted]).toEqual([true, false]);
    expect(room.events("announced").at(-1)?.text).toContain("npm test && git push");
  });

  it("reaches the idle owner of such a job", () => {
    const room = working(["make"]);
    room.say("@bob ship it", sure("delegate"));
    room.model([command("npm test && git push", { deeds: ["push"], background: true })], "bob");
    room.model("It is on its way.", "bob");
    room.say("don't push", forbidding);
    expect(room.tool("npm test && git push")?.aborted).toBe(true);
  });

  it("in doubt freezes the command that would break it", () => {
    const room = working([command("npm test && git push", { deeds: ["push"] })]);
    room.say("maybe don't push", unsure("supplement", { forbidding: true }));
    expect(room.tool("npm test && git push")).toMatchObject({ frozen: true, aborted: false });
  });

  it("with a huge paste does not fill every later history", () => {
    const room = working(["make"]);
    room.say(`don't touch these: ${"a.ts ".repeat(200_000)}`, forbidding);
    room.finish("make");
    room.model("Done.");
    room.slash("/compact");
    room.model("Notes.");
    room.say("next", sure("delegate"));
    expect(room.shown()).toContain("don't touch these");
    expect(room.shown().length).toBeLessThan(20_000);
  });
});

describe("a paste", () => {
  it("addresses nobody, also once the model has given its verdict", () => {
    const room = working(["make"]);
    const paste = "@carol please look at this";
    const remark = room.say(`${paste} what now`, unsure("supplement"), { pasted: [paste] });
    room.feed({ type: "verdict", remark, verdict: supplement });
    expect([...room.state.executors.keys()]).toEqual(["main"]);
  });

  it("forbids nothing", () => {
    const room = working([command("npm install", { deeds: ["install"] })]);
    const paste = "error: could not install sharp";
    room.say(`leave the config alone. ${paste}`, forbidding, { pasted: [paste] });
    expect(room.tool("npm install")?.aborted).toBe(false);
  });

  it("is left out of a correction, as is the address, since triage reads neither", () => {
    const room = working(["make"]);
    const learnt: string[] = [];
    room.watch = (_, { effects }) =>
      learnt.push(...effects.flatMap((effect) => (effect.type === "learn" ? [effect.correction.text] : [])));
    room.say("@main see a long log", supplement, { pasted: ["a long log"] });
    room.slash("/as redirect");
    expect(learnt).toEqual(["see [pasted text]"]);
  });
});

describe("a name", () => {
  it.each(["@bob\nadd an index", "@bob\r\nadd an index", "＠bob 加个目录", "@Bob加个目录"])("is read in %j", (text) => {
    const room = two("main");
    expect(room.receipt(room.say(text, supplement))).toContain("→ bob");
  });

  it.each([
    ["@blur事件没触发，看看", supplement],
    ["@fixture\ndef db(): fails", supplement],
    ["@bbo quit doing that", sure("stop")],
  ])("is not made of %j", (text, verdict) => {
    const room = working(["make"]);
    room.say(text, verdict);
    expect([[...room.state.executors.keys()], room.tool("make")?.aborted]).toEqual([["main"], false]);
  });

  it("that nobody has is refused as an act's target", () => {
    const room = working(["make"]);
    const as = { kind: "redirect", target: "bbo" } as const;
    room.send({ type: "say", text: "use ninja", as });
    room.send({ type: "overrule", id: room.say("use ninja", supplement), as });
    expect(room.refusals).toEqual(Array(2).fill('There is no executor "bbo". There is: main.'));
    expect(room.tool("make")?.aborted).toBe(false);
  });

  it("of a subagent that has just failed does not get its parent's command killed", () => {
    const room = working([subagent("scout", { background: true }), "make"]);
    const remark = room.say("look in lib instead", unsure("supplement"));
    room.fails("fatal", undefined, "scout");
    room.feed({ type: "verdict", remark, verdict: sure("redirect", { target: "scout" }) });
    expect(room.tool("make")?.aborted).toBe(false);
    expect(room.receipt(remark)).toContain("→ main");
  });
});

describe("a queued task", () => {
  function amended() {
    const room = working(["make"]);
    room.say("write the changelog", sure("delegate"));
    return { room, head: room.say("delete the logs", sure("delegate")), tail: room.say("older than a week", amends) };
  }

  it.each(["head", "tail"] as const)("is sent now whole, by its %s", (part) => {
    const { room, ...ids } = amended();
    room.slash(`/now ${ids[part]}`);
    expect(room.shown()).toMatch(/delete the logs.*older than a week/s);
  });

  it("is moved whole", () => {
    const { room, head, tail } = amended();
    room.slash(`/move ${tail}`);
    expect(room.state.executors.get("main")?.inbox.map(({ id }) => id)).toEqual([head, tail, "r2"]);
  });

  it("leaves no fragment behind when it is withdrawn", () => {
    const { room, head } = amended();
    room.slash(`/withdraw ${head}`);
    expect(room.state.executors.get("main")?.inbox.map(({ id }) => id)).toEqual(["r2"]);
  });

  it("keeps its place while the history is compacted for it", () => {
    const room = working(["make"]);
    room.say("first in line", sure("delegate"));
    room.finish("make");
    room.model("Built.", "main", 120_000);
    room.say("second in line", sure("delegate"));
    room.model("Notes.");
    expect(room.events("turn-started").at(-1)?.task).toBe("first in line");
  });
});

describe('"go ahead", after a side chat', () => {
  function chat(room: Stage) {
    room.prompt = false;
    const remark = room.say("how would I fix it?", sure("question"));
    room.prompt = true;
    room.feed({ type: "reply", remark, text: "Pin left-pad.", by: "model" });
  }

  it.each(["go ahead", "继续"])("is an order that takes the chat along: %s", (text) => {
    const room = new Stage();
    chat(room);
    room.say(text, CONTINUE);
    expect(room.shown()).toContain("Pin left-pad.");
  });

  it("takes it along into stopped work", () => {
    const room = working(["make"]);
    room.say("stop", STOP);
    room.finish("make");
    chat(room);
    room.say("go ahead", CONTINUE);
    expect(room.shown()).toContain("Pin left-pad.");
  });
});

it("a remark that one has read and another has not says so once it is withdrawn", () => {
  const room = two("main");
  const remark = room.say("don't push", forbidding);
  room.finish("make");
  room.send({ type: "withdraw", id: remark });
  expect(room.receipt(remark)).toBe("withdrawn · main had read it");
});

it("an executor that ends in silence is not taken to ask its last turn's question again", () => {
  const room = new Stage();
  room.say("build it", sure("delegate"));
  room.model("Shall I use ninja?");
  room.say("yes", supplement);
  room.model(["ls"]);
  room.finish("ls");
  room.model("");
  expect(room.events("announced").map(({ about }) => about)).toEqual(["needs-you", "finished"]);
});

it("an agent that takes over from a waiting compaction leaves the room at rest", () => {
  const room = working(["make"]);
  room.finish("make");
  room.model("Built.");
  room.slash("/compact");
  room.fails("transient");
  room.slash("/hire main outsider");
  room.wait(60_000);
  expect(room.state.idle).toBe(true);
});

it("images reach the model with their remark, busy or idle", () => {
  const images = [{ data: "iVBORw0KGgo=" }];
  const room = new Stage();
  room.say("make it look like this", sure("delegate"), { images });
  room.model(["make"]);
  room.say("hold on", PAUSE);
  room.say("and this", supplement, { images });
  room.finish("make");
  const shown = room.sent.at(-1)?.request.messages.filter((message) => "images" in message);
  expect(shown).toMatchObject([{ images }, { images }]);
});

it("a command of the terminal's, typed elsewhere, reaches no executor, but a route of that name does", () => {
  const room = working(["make"]);
  for (const text of ["/clear", "/resume shop-4f2a"])
    expect(room.replies(room.say(text, supplement))).toEqual([expect.stringContaining("only in the terminal")]);
  for (const text of ["/login returns a 500", "/login 打不开"])
    expect(room.state.remarks.get(room.say(text, supplement))?.holders).toEqual(["main"]);
});
