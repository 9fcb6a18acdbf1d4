import { readFileSync, statSync } from "node:fs";
import { expect, it } from "vitest";
import { Stage } from "../core/stage.ts";
import { bash, inTurn, sandbox } from "../support/posy.ts";
import { busyRoom, CHINESE, storeRoom } from "./rooms.ts";

it("writes the timeline of a real redirect while the room is open", async () => {
  const box = await sandbox(inTurn(bash("echo started; sleep 600")));
  const posy = await box.rpc();
  posy.say("build the project");
  await posy.event("output");
  const id = posy.say("no, don't run that, use the fast build instead");
  await posy.idleAfter(id);

  const { stdout, status } = await box.run(["timeline", "test", "--out", "new folder/room.JSON"]);
  const path = box.path("new folder/room.JSON");
  expect({ stdout, status }).toEqual({ stdout: `${path}\n`, status: 0 });
  expect(statSync(path).mode & 0o077).toBe(0);
  const { format, remarks, spans } = JSON.parse(readFileSync(path, "utf8"));
  const [said, read] = [
    await posy.event("accepted", { remark: id }),
    posy.events.findLast(({ type }) => type === "delivered"),
  ];
  expect(format).toBe("posy-timeline");
  expect(remarks[1]).toMatchObject({
    takenFor: [{ kind: "redirect" }],
    figures: { effectMs: read?.at - said.at, discardedSteps: 1 },
  });
  expect(spans).toContainEqual(expect.objectContaining({ kind: "call", outcome: "interrupted", remark: id }));
});

it("draws in the terminal without --out, in the language that the user spoke", async () => {
  const box = await sandbox();
  storeRoom(box.home, "店面", busyRoom(CHINESE).journal);
  expect((await box.run(["timeline", "店面"])).stdout).toMatch(/3 急改 +14 ms +停下改用 pnpm · 作废 6.4 s/);
  expect((await box.run(["timeline", "--room", "店面", "--language", "en"])).stdout).toMatch(/3 redirect +14 ms/);
});

it("draws a room in which nothing has been said", async () => {
  const box = await sandbox();
  storeRoom(box.home, "new", new Stage().journal);
  expect((await box.run(["timeline", "new", "--out", "new.svg"])).status).toBe(0);
  expect(readFileSync(box.path("new.svg"), "utf8")).not.toMatch(/NaN|Infinity|undefined/);
});

it.each([
  [["nowhere", "--out", "a.html"], 'There is no room "nowhere"'],
  [["room", "--out", "a.png"], "End its name in .html, .svg or .json"],
  [["room", "--out", "/dev/null/a.svg"], "Cannot write /dev/null/a.svg"],
  [[], "Name the room"],
])("refuses %j and says why", async (args, cause) => {
  const box = await sandbox();
  storeRoom(box.home, "room", busyRoom().journal);
  const { stderr, status } = await box.run(["timeline", ...args]);
  expect(stderr).toContain(cause);
  expect(status).not.toBe(0);
  expect(box.has("a.html") || box.has("a.png")).toBe(false);
});
