import { describe, expect, it } from "vitest";
import type { JournalEvent } from "../../src/protocol/events.ts";
import { NO_USAGE } from "../../src/state/usage.ts";
import { TimelineFold, timelineOf } from "../../src/views/timeline/fold.ts";
import { CONTINUE, needsApproval, PAUSE, STOP, Stage, subagent, sure, unsure, working } from "../core/stage.ts";
import { Checks } from "../simulation/checks.ts";
import { dice, MOVES } from "../simulation/moves.ts";
import { CoreRoom } from "../support/core-room.ts";
import { busyRoom } from "./rooms.ts";

const figuresOf = (room: Stage, id: string) => timelineOf(room.journal).remarks.find((one) => one.id === id)?.figures;
const spanOf = (room: Stage, title: string) => timelineOf(room.journal).spans.find((span) => span.title === title);
const marksOf = (room: Stage) =>
  timelineOf(room.journal).marks.flatMap(({ kind, lane }) => (lane === "main" ? kind : []));

describe("a remark's figures", () => {
  it("a redirect takes effect when it is read, and discards the step that it ended", () => {
    const room = working(["npm install", "npm test"]);
    room.wait(4000);
    const id = room.say("use pnpm", sure("redirect"));
    room.wait(30);
    expect(figuresOf(room, id)).toMatchObject({ firstResponseMs: 0, effectMs: undefined, discardedMs: 0 });
    room.finish("npm install");
    expect(figuresOf(room, id)).toMatchObject({ readMs: 30, effectMs: 30, discardedMs: 4030, discardedSteps: 1 });
    expect(spanOf(room, "npm install")).toMatchObject({ outcome: "interrupted", remark: id });
    expect(marksOf(room)).toEqual(["abort", "skipped"]);
  });

  it("a request that a redirect drops is discarded too", () => {
    const room = new Stage();
    room.say("build it", sure("delegate"));
    room.wait(700);
    const id = room.say("no, test it", sure("redirect"));
    expect(figuresOf(room, id)).toMatchObject({ effectMs: 0, discardedMs: 700, discardedSteps: 1 });
  });

  it("a step that the guard lets finish is not discarded", () => {
    const room = working(["npm install"]);
    room.live.set(room.stepOf("npm install"), { text: "", progress: 0.95 });
    const id = room.say("use pnpm", sure("redirect"));
    room.wait(1200);
    room.finish("npm install");
    expect(figuresOf(room, id)).toMatchObject({ effectMs: 1200, discardedMs: 0, discardedSteps: 0 });
    expect(marksOf(room)).toEqual(["guard"]);
  });

  it("time spent frozen in doubt delays the first response, and is not discarded work", () => {
    const room = working(["npm install"]);
    room.wait(1000);
    const id = room.say("hm, pnpm?", unsure("redirect"));
    room.wait(800);
    room.feed({ type: "verdict", remark: id, verdict: sure("redirect") });
    room.wait(20);
    room.finish("npm install");
    expect(figuresOf(room, id)).toMatchObject({ firstResponseMs: 0, effectMs: 820, discardedMs: 1000 });
    const { spans } = timelineOf(room.journal);
    expect(spans.filter(({ kind }) => kind === "triage").map(({ start, end = 0 }) => end - start)).toEqual([800]);
  });

  it("a supplement waits for the boundary, and counts the steps that began before it", () => {
    const room = working(["a", "b", "c"]);
    const id = room.say("and the docs", sure("supplement"));
    for (const title of ["a", "b", "c"]) {
      room.wait(500);
      room.finish(title);
    }
    expect(figuresOf(room, id)).toMatchObject({ effectMs: 1500, discardedMs: 0, stepsWhileUnread: 2 });
  });

  it("a stop takes effect when the work has ended, and is linked to each executor that it reached", () => {
    const room = working([subagent("helper")]);
    room.model(["npm test"], "helper");
    room.wait(2000);
    const id = room.say("stop", STOP);
    room.wait(45);
    room.finish("npm test");
    expect(figuresOf(room, id)).toMatchObject({ effectMs: 45, discardedMs: 2045, discardedSteps: 1 });
    const { links, lanes } = timelineOf(room.journal);
    expect(links.filter(({ kind }) => kind === "stop").map(({ executor }) => executor)).toEqual(["main", "helper"]);
    expect(lanes.at(-1)).toMatchObject({ id: "helper", parent: "main" });
  });

  it("a remark with two acts takes effect with the later", () => {
    const room = working(["npm test"]);
    room.prompt = false;
    const id = room.say("how far? and the docs", {
      ...sure("status"),
      acts: [{ kind: "status" }, { kind: "supplement" }],
    });
    room.wait(3);
    room.feed({ type: "reply", remark: id, text: "halfway", by: "room" });
    room.wait(900);
    room.finish("npm test");
    expect(figuresOf(room, id)).toMatchObject({ replyMs: 3, effectMs: 903 });
    expect(timelineOf(room.journal).links.flatMap((link) => (link.remark === id ? link.kind : []))).toEqual([
      "delivery",
      "look",
    ]);
  });

  it("a withdrawn remark never takes effect", () => {
    const room = working(["npm test"]);
    const id = room.say("and the docs", sure("supplement"));
    room.send({ type: "withdraw", id });
    room.finish("npm test");
    expect(figuresOf(room, id)?.effectMs).toBeUndefined();
    expect(timelineOf(room.journal).links.at(-1)).toMatchObject({ remark: id, withdrawn: true });
  });
});

describe("the room", () => {
  it("counts waiting for the user as a gap, and never as work or silence", () => {
    const room = working(["build", needsApproval("deploy")], { approve: "edits" });
    room.wait(12_000);
    room.say("hold on", PAUSE);
    room.wait(60_000);
    room.say("continue", CONTINUE);
    room.wait(1000);
    room.finish("build");
    room.wait(30_000);
    room.say("stop", STOP);
    const { figures, gaps } = timelineOf(room.journal);
    expect(figures).toMatchObject({ workingMs: 13_000, longestSilenceMs: 12_000 });
    expect(gaps.map(({ start, end }) => end - start)).toEqual([60_000, 30_000]);
  });

  it("starts with the first remark, however long the room stood open", () => {
    const room = new Stage();
    room.wait(60_000);
    room.crash();
    room.say("build it", sure("delegate"));
    expect(timelineOf(room.journal)).toMatchObject({ start: room.now, gaps: [] });
  });

  it("lets live events break a silence", () => {
    const room = working(["build"]);
    const fold = new TimelineFold();
    for (const event of room.journal.splice(0)) fold.add(event);
    for (const after of [2000, 4500]) fold.addSign(room.now + after);
    room.wait(6000);
    room.finish("build");
    for (const event of room.journal) fold.add(event);
    expect(fold.timeline.figures).toMatchObject({ longestSilenceMs: 2500, workingMs: 6000 });
  });

  it("does not stretch work over the time after a crash", () => {
    const room = working(["build"]);
    room.wait(3000);
    room.say("how far?", sure("status"));
    room.now += 86_400_000;
    room.crash();
    const { figures, gaps, spans } = timelineOf(room.journal);
    expect(figures).toMatchObject({ workingMs: 3000, discardedMs: 3000 });
    expect(gaps).toHaveLength(1);
    expect(spans.every(({ end = Number.NaN }) => end <= gaps[0].start)).toBe(true);
  });

  it("stays in order when the clock is set back", () => {
    const journal = busyRoom().journal.map((event, index) =>
      index > 40 ? { ...event, at: event.at - 60_000 } : event,
    );
    const { spans } = timelineOf(journal);
    expect(
      spans.every(({ start, end = start }, index) => end >= start && start >= (spans[index - 1]?.start ?? 0)),
    ).toBe(true);
  });

  it("sets an outside agent's overlapping calls side by side, and counts its tokens and its freezes", () => {
    const facts = [
      [0, { type: "turn-started", turn: "t1", task: "work" }],
      [0, { type: "call-started", step: "s1", title: "one" }],
      [100, { type: "call-started", step: "s2", title: "two" }],
      [300, { type: "agent-frozen", frozen: true }],
      [800, { type: "agent-frozen", frozen: false }],
      [900, { type: "call-ended", step: "s1", title: "one", outcome: "done", text: "" }],
      [900, { type: "call-ended", step: "s2", title: "two", outcome: "interrupted", text: "" }],
      [900, { type: "prompt-ended", answered: false, usage: { ...NO_USAGE, output: 70 } }],
    ] as const;
    const { spans, figures } = timelineOf(
      facts.map(([at, fact]) => ({ at, executor: "main", ...fact }) as JournalEvent),
    );
    expect(spans.flatMap(({ kind, row }) => (kind === "call" ? row : []))).toEqual([0, 1]);
    expect(figures).toMatchObject({ discardedMs: 300, workingMs: 400, usage: { executor: { output: 70 } } });
  });
});

it("agrees with the room's own state, whatever happens in it", () => {
  for (let seed = 1; seed <= 150; seed++) {
    const room = new CoreRoom({ approve: "edits" });
    const checks = new Checks(room);
    room.prompt = false;
    const { roll } = dice(seed);
    for (let move = 0; move < 70; move++) {
      const roller = dice(roll(2 ** 30));
      roller.pick(MOVES)(room, roller, checks);
    }
    const { state } = room;
    const { spans, remarks, links, figures } = timelineOf(room.journal);
    const executors = [...state.executors.values()];
    const running = [
      ...executors.flatMap(({ request }) => request?.id ?? []),
      ...[...state.calls.values()].flatMap(({ id, startedAt, approval }) =>
        startedAt !== undefined || approval === "asked" ? id : [],
      ),
    ];
    const unread = executors.flatMap(({ name, inbox }) =>
      inbox.flatMap(({ id, source }) => (source === "user" ? `${id} ${name}` : [])),
    );
    const rowEnds = new Map<string, number>();
    const overlaps = spans.filter(({ lane, row, start, end = Number.POSITIVE_INFINITY }) => {
      const before = rowEnds.get(`${lane} ${row}`) ?? 0;
      rowEnds.set(`${lane} ${row}`, end);
      return row !== undefined && start < before;
    });

    expect({
      seed,
      overlaps,
      usage: figures.usage,
      running: new Set(spans.flatMap(({ step, end }) => (step && end === undefined ? step : []))),
      turns: spans.filter(({ kind, end }) => kind === "turn" && end === undefined).length,
      unread: new Set(
        links.flatMap(({ kind, end, remark, executor }) =>
          kind === "delivery" && end === undefined ? `${remark} ${executor}` : [],
        ),
      ),
      read: remarks.map(({ at, figures: { readMs } }) => (readMs === undefined ? undefined : at + readMs)),
    }).toEqual({
      seed,
      overlaps: [],
      usage: state.usage,
      running: new Set(running),
      turns: executors.filter(({ turn }) => turn).length,
      unread: new Set(unread),
      read: [...state.remarks.values()].map(({ readAt }) => readAt),
    });
  }
});
