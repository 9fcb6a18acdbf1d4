import { describe, expect, it } from "vitest";
import type { Verdict } from "../../src/protocol/verdict.ts";
import { replay } from "../../src/state/evolve.ts";
import { command, STOP, type Stage, sure, unsure, working } from "./stage.ts";

const supplement = sure("supplement");
const prohibition = sure("supplement", { forbidding: true });
const pushing = command("test && push", { deeds: ["push"] });

/** Triage reads the new words as `reading`, and any others as `old`. */
function edit(room: Stage, id: string, text: string, reading: Verdict, old = supplement) {
  room.read = (words) => (words === text ? reading : old);
  room.send({ type: "edit", id, text });
}

describe("an edit of an unread remark", () => {
  it("that rules out what is running ends it", () => {
    const room = working([pushing]);
    const id = room.say("add docs", supplement);
    edit(room, id, "add docs, and don't push", prohibition);
    expect([room.tool("test && push")?.aborted, room.receipt(id)]).toEqual([true, "prohibition → main · unread"]);
    room.finish("test && push");
    expect(room.shown().match(/add docs.*/g)).toEqual(["add docs, and don't push"]);
    expect(replay(JSON.parse(JSON.stringify(room.journal)))).toEqual(room.state);
  });

  it("to a stop stops, and a remark made before the edit does not undo that", () => {
    const room = working(["make"]);
    const id = room.say("add docs", supplement);
    const later = room.say("perhaps tests", unsure("supplement"));
    edit(room, id, "stop", STOP);
    expect(room.tool("make")?.aborted).toBe(true);
    room.finish("make");
    room.feed({ type: "verdict", remark: later, verdict: supplement });
    expect([room.requests.size, room.replies(id)]).toEqual([0, [expect.stringContaining("Stopped")]]);
  });

  it("to a correction cancels the step that runs at the edit", () => {
    const room = working(["make", "make test"]);
    const id = room.say("add docs", supplement);
    room.finish("make");
    edit(room, id, "no, use ninja", sure("redirect"));
    expect(room.tool("make test")?.aborted).toBe(true);
  });

  it("that leans to a stop freezes the command until it is understood", () => {
    const room = working(["make"]);
    const id = room.say("add docs", supplement);
    edit(room, id, "enough, maybe", unsure("stop"));
    expect([room.tool("make")?.frozen, room.receipt(id)]).toEqual([true, expect.stringContaining("probably stop")]);
    room.feed({ type: "verdict", remark: id, verdict: supplement });
    expect(room.tool("make")).toMatchObject({ frozen: false, aborted: false });
  });

  it("during doubt replaces the lean", () => {
    const room = working(["make"]);
    const id = room.say("enough, maybe", unsure("stop"));
    edit(room, id, "add docs", supplement, unsure("stop"));
    expect([room.tool("make")?.frozen, room.receipt(id)]).toEqual([false, "supplement → main · unread"]);
  });

  it("of its address moves it", () => {
    const room = working(["make"]);
    edit(room, room.say("add docs", supplement), "@bob add docs", supplement);
    expect([room.shown("user", "bob"), room.state.executors.get("main")?.inbox]).toEqual(["@bob add docs", []]);
  });

  it("that mends a typo keeps the user's own ruling", () => {
    const room = working(["make"]);
    const id = room.say("stop the sever", STOP, { as: { kind: "supplement", afterwards: true } });
    edit(room, id, "stop the server", sure("stop"), sure("stop"));
    expect([room.tool("make")?.aborted, room.receipt(id)]).toEqual([false, "for afterwards → main · unread"]);
  });

  it("leaves a paste content, old or new", () => {
    const room = working(["make"]);
    const id = room.say("see\nstop\nfatal\nplease", supplement, { pasted: ["stop\nfatal"] });
    room.read = (words) => (words.includes("stop") ? STOP : supplement);
    room.send({ type: "edit", id, text: "look at\nstop\nfatal\nplease" });
    room.send({ type: "say", text: `/edit ${id} look at\nstop\nfatal\nand stop\nnow`, pasted: ["stop\nnow"] });
    expect(room.state.remarks.get(id)?.text).toContain("and stop");
    expect(room.tool("make")?.aborted).toBe(false);
  });
});

describe("a slash command with a word too many", () => {
  it.each(["/stop main turn", "/approve ask later", "/help page is blank", "/model picker broken", "/status page"])(
    "is refused and changes nothing: %s",
    (text) => {
      const room = working(["make"]);
      expect(room.replies(room.slash(text))).toEqual([expect.stringMatching(/^Usage|no executor/)]);
      expect([room.tool("make")?.aborted, room.state.settings.approve]).toEqual([false, "all"]);
    },
  );
});
