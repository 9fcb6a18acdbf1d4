import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync, symlinkSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { openJournal, readJournal } from "../../src/journal/index.ts";
import { UserError } from "../../src/protocol/errors.ts";
import { fileOf, newRoom } from "./rooms.ts";

const HOLDER = fileURLToPath(new URL("holder.ts", import.meta.url));

function startHolder(room: string, setUp = ":") {
  const child = spawn("sh", ["-c", `${setUp}; exec "$@"`, "sh", process.execPath, "--import", "tsx", HOLDER, room], {
    // A limit on file size would otherwise cut short what tsx caches.
    env: { PATH: process.env.PATH, TSX_DISABLE_CACHE: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value ?? "null");
  const kill = () => {
    child.kill("SIGKILL");
    return exited;
  };
  onTestFinished(async () => void (await kill()));
  return {
    next,
    kill,
    ask(order: object) {
      child.stdin.write(`${JSON.stringify(order)}\n`);
      return next();
    },
  };
}

async function reopen(room: string) {
  const { journal, events } = await openJournal(room);
  journal.close();
  return events;
}

test("a second opener is refused by whatever path it comes, until the first closes", async () => {
  const room = newRoom();
  const { journal } = await openJournal(room);
  symlinkSync(room, `${room}-link`);
  await expect(openJournal(`${room}-link`)).rejects.toThrow(UserError);
  readJournal(room);
  const other = startHolder(room);
  expect((await other.ask({ open: true })).error).toMatch(/"room" is already open in another Posy/);
  journal.close();
  expect(await other.ask({ open: true })).toEqual({});
});

test("the lock dies with its holder, though the holder's child lives on, under a long path", async () => {
  const room = newRoom("长".repeat(80), "a b".repeat(80));
  const holder = startHolder(room);
  const { pid } = await holder.ask({ open: true, append: [1], child: true });
  onTestFinished(() => void process.kill(pid, "SIGKILL"));
  await expect(reopen(room)).rejects.toThrow(/already open/);
  await holder.kill();
  expect(await reopen(room)).toEqual([1]);
  expect(process.kill(pid, 0)).toBe(true);
});

test("of several processes that race for a room, one wins, also after the winner is killed", async () => {
  const room = newRoom();
  let racers = Array.from({ length: 5 }, () => startHolder(room));
  await Promise.all(racers.map((racer) => racer.ask({})));
  for (const round of [1, 2, 3]) {
    const results = await Promise.all(racers.map((racer) => racer.ask({ open: true, append: [round] })));
    const winners = racers.filter((_, index) => !results[index].error);
    expect(winners).toHaveLength(1);
    await winners[0].kill();
    racers = racers.filter((racer) => racer !== winners[0]);
  }
  expect(await reopen(room)).toEqual([1, 2, 3]);
});

test("after an append that did not fit, the file is as before and takes the next", async () => {
  const room = newRoom();
  const holder = startHolder(room, "ulimit -f 8");
  await holder.ask({ open: true, append: ["before"] });
  const { size } = statSync(fileOf(room));
  expect(await holder.ask({ append: ["half", "x".repeat(20_000)] })).toEqual({
    error: expect.stringMatching(/EFBIG.*free some space/),
    size,
  });
  expect(await holder.ask({ append: ["after"] })).toEqual({});
  expect(readJournal(room)).toEqual(["before", "after"]);
});

test("a room that could not be created on a full disk opens once there is space", async () => {
  const room = newRoom();
  expect((await startHolder(room, "ulimit -f 0").ask({ open: true })).error).toMatch(/free some space/);
  expect(await reopen(room)).toEqual([]);
});

test("kill -9 amid appends keeps every acknowledged commit, and only whole ones", async () => {
  const room = newRoom();
  const holder = startHolder(room);
  let report = await holder.ask({ open: true, flood: true });
  while (report.stored < 20) report = await holder.next();
  await holder.kill();
  const events = await reopen(room);
  expect(events.length % 3).toBe(0);
  expect(events.length / 3).toBeGreaterThan(report.stored);
  expect(events.at(-1)).toBe(events.length / 3 - 1);
});
