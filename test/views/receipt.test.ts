import { expect, test } from "vitest";
import { Receipts } from "../../src/surfaces/acp/receipts.ts";
import { narrate } from "../../src/views/narrate.ts";
import { Stage, sure, unsure, working } from "../core/stage.ts";

test("a doubtful remark's receipt gives the lean and what is held, until the verdict comes", () => {
  const room = working(["npm test"]);
  const remark = room.say("pnpm?", unsure("redirect"));
  expect(room.receipt(remark)).toBe("probably redirect… · work frozen");
  room.wait(5000);
  expect(room.receipt(remark)).toMatch(/^redirect \(unsure\) → main/);
});

test("a harmless lean freezes nothing, and a sure remark behind it says why it waits", () => {
  const room = working(["npm test"]);
  const remarks = [room.say("hm, the docs", unsure("supplement")), room.say("also add a test", sure("supplement"))];
  const receipts = ["probably supplement… · new changes held", "waits for an earlier remark"];
  expect(remarks.map(room.receipt)).toEqual(receipts);
  const lines = room.events("triaged").flatMap((event) => narrate(event, room.state) ?? []);
  expect(lines).toEqual(remarks.map((id, index) => `  [${id}] ${receipts[index]}`));
});

test("an editor is shown the lean in an idle room too", () => {
  const room = new Stage();
  const remark = room.say("the tests?", unsure("question"));
  const receipts = new Receipts();
  expect(room.journal.flatMap((event) => receipts.take(event, room.state))).toMatchObject([
    { title: `${remark}: probably question…`, status: "in_progress" },
  ]);
});
