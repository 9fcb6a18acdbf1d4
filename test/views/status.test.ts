import { expect, test } from "vitest";
import { statusLine } from "../../src/views/status.ts";
import { command, Stage, sure, unsure, working } from "../core/stage.ts";

const lineOf = ({ state, live, now }: Stage) => statusLine({ state, live, now });

test("the status line tells of the user's own command, and not of a background job", () => {
  const room = working([command("serve", { background: true })]);
  room.model("It is up.");
  expect(lineOf(room)).toBeUndefined();
  room.slash("!make docs");
  room.wait(4000);
  expect(lineOf(room)).toBe("!make docs (4.0 s)");
  room.finish("make docs");
  expect(lineOf(room)).toBeUndefined();
});

test("with no executor at work, it tells of reception's", () => {
  const room = new Stage();
  room.prompt = false;
  const remark = room.say("why that?", unsure("question"));
  expect(lineOf(room)).toBe("reception: thinking");
  room.feed({ type: "verdict", remark, verdict: sure("question") });
  expect(lineOf(room)).toBe("reception: thinking");
  room.feed({ type: "answered", remark });
  expect(lineOf(room)).toBeUndefined();
});
