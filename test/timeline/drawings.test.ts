import { describe, expect, it } from "vitest";
import { drawTerminalTimeline } from "../../src/surfaces/timeline/terminal.ts";
import { visibleWidth } from "../../src/surfaces/tui/kit.ts";
import { axisOf, clockOf, durationOf, ticksOf, wholeOf } from "../../src/views/timeline/axis.ts";
import { timelineOf } from "../../src/views/timeline/fold.ts";
import { pictureOf } from "../../src/views/timeline/picture/index.ts";
import { sure, working } from "../core/stage.ts";
import { busyRoom, CHINESE, ENGLISH, largeRoom } from "./rooms.ts";

const busy = timelineOf(busyRoom().journal);

describe("the axis", () => {
  it("draws a two-hour rest as one second, and puts no tick in it", () => {
    const axis = axisOf(busy);
    expect(axis.length).toBe(axisOf(busy, { folded: false }).length - 7_199_000);
    expect(axis.time(axis.place(busy.end - 5))).toBeCloseTo(busy.end - 5);
    const labels = ticksOf(axis, wholeOf(axis), 5).map(({ label }) => label);
    expect(labels).toEqual(["0 s", "10 s", "20 s", "30 s", "2:00:40"]);
  });

  it("never rounds a time up to a full unit of the smaller kind", () => {
    const durations = [999.7, 59_980, 119_800, 3_599_900, 86_399_000].map(durationOf);
    expect(durations).toEqual(["1.0 s", "1 min", "2 min", "1 h", "1 d"]);
    expect([clockOf(59_990, 100), clockOf(61_250, 10)]).toEqual(["59.9 s", "1:01.25"]);
  });
});

describe("the picture", () => {
  it("has few shapes for a large room at every distance, and keeps discarded work in sight", () => {
    const timeline = timelineOf(largeRoom(8000));
    const axis = axisOf(timeline);
    for (let to = axis.length; to > 20_000; to /= 2) {
      const { bars, crowds, glyphs, flags, wires } = pictureOf(timeline, {
        axis,
        view: { from: 0, to },
        width: 1200,
        language: "en",
      });
      expect([bars, crowds, glyphs, flags, wires].flat().length).toBeLessThan(400);
      expect(bars.some(({ state }) => state === "discarded") || crowds.some(({ discarded }) => discarded)).toBe(true);
    }
  });

  it("never lays one remark's words over another's, or past the edge", () => {
    const axis = axisOf(busy);
    for (const width of [320, 390, 700, 1400]) {
      const { flags } = pictureOf(busy, { axis, view: wholeOf(axis), width, language: "en" });
      expect(flags).toHaveLength(busy.remarks.length);
      const ends = new Map<number, number>();
      for (const { y, box } of flags) {
        if (!box) continue;
        expect(box.x).toBeGreaterThan(ends.get(y) ?? 0);
        expect(box.x + box.width).toBeLessThan(width);
        ends.set(y, box.x + box.width);
      }
    }
  });
});

describe("the terminal drawing", () => {
  it("shows the lanes, then each remark with its figures", () => {
    expect(`\n${drawTerminalTimeline(busy, { width: 80, language: "en" }).join("\n")}`).toMatchInlineSnapshot(`
      "
                ╷0 s            ╷10 s           ╷20 s           ╷30 s
      you       1      2     3   4                      5   6      ⋯7                8
      reception ◆      ◆     ◆   ◆                      ◆   ◆      ⋯◆                ◆
      main      ──░░░░░░░░░░░✕─██████████████████↓──████┄┄┄┄┄████──────██████████┄┄┄┄┄
      review                                                       ⋯⋯  ──██████───
      ─ model  █ tool call  ░ discarded  ✕ aborted  ┄ held  ╍ background job

      1 new task   at once  install the dependencies and get the tests passing
      2 status        2 ms  how far along is it?
      3 redirect     14 ms  no, use pnpm · discarded 6.4 s
      4 supplement  10.0 s  also update the lockfile
      5 pause      at once  hold on
      6 continue   at once  continue
      7 new task   at once  now review the changes and open a pull request
      8 stop       at once  stop
      At work 36.6 s · Median time to effect 1 ms · Work discarded 6.4 s
      Longest silence in journal 10.0 s · Executors' tokens 16.9K
      Reception's tokens 0"
    `);
  });

  it("fits any width, and holds nothing that a terminal would obey", () => {
    const room = busyRoom({ ...CHINESE, redirect: "别\x1b]0;title\x07跑\x1b[2J\n这个\u202e" });
    for (const width of [12, 30, 61, 200]) {
      for (const line of drawTerminalTimeline(timelineOf(room.journal), { width, language: "zh" })) {
        expect(visibleWidth(line)).toBeLessThanOrEqual(width);
        expect(line).not.toMatch(/[\p{Cc}\u202e]/u);
      }
    }
  });

  it("draws a running step up to the present, and only the last nine remarks", () => {
    const room = working(["npm test"]);
    for (let count = 0; count < 10; count++) room.say(ENGLISH.status, sure("status"));
    const lines = drawTerminalTimeline(timelineOf(room.journal), { width: 60, language: "en", now: room.now + 5000 });
    expect(lines).toContain(`main      ${"█".repeat(50)}`);
    expect(lines).toContain("you       123456789");
    expect(lines).toContain("2 earlier remarks not shown");
  });
});
