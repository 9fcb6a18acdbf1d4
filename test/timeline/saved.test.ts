import { expect, it } from "vitest";
import { TimelineFold, timelineOf } from "../../src/views/timeline/fold.ts";
import { Checks } from "../simulation/checks.ts";
import { dice, MOVES } from "../simulation/moves.ts";
import { CoreRoom } from "../support/core-room.ts";
import { busyRoom } from "./rooms.ts";

const asJson = (value) => JSON.parse(JSON.stringify(value));

function randomJournal(seed: number) {
  const room = new CoreRoom({ approve: "edits" });
  const [checks, roller] = [new Checks(room), dice(seed)];
  room.prompt = false;
  for (let move = 0; move < 70; move++) roller.pick(MOVES)(room, roller, checks);
  return room.journal;
}

it("a fold that is saved and carried on after every event comes to the same timeline", () => {
  for (const journal of [busyRoom().journal, ...Array.from({ length: 25 }, (_, seed) => randomJournal(seed + 1))]) {
    let fold = new TimelineFold();
    for (const event of journal) {
      fold = new TimelineFold(asJson(fold.save()));
      fold.add(event);
    }
    expect(asJson(fold.timeline)).toEqual(asJson(timelineOf(journal)));
  }
});
