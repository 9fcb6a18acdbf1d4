import { constants } from "node:buffer";
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openJournal, readJournal } from "../../src/journal/index.ts";
import { UserError } from "../../src/protocol/errors.ts";
import { fileOf, newRoom } from "./rooms.ts";

const HEADER = '{"format":"posy-journal","version":1}\n';

function roomHolding(content: string | Buffer) {
  const room = newRoom();
  mkdirSync(room, { recursive: true });
  writeFileSync(fileOf(room), content);
  return room;
}

/** Opens the room, stores the commits, and returns the events that it held before. */
async function visit(room: string, ...commits: unknown[][]) {
  const { journal, events } = await openJournal(room);
  for (const commit of commits) journal.append(commit);
  journal.close();
  return events;
}

test("stores a header and then one commit a line", async () => {
  const room = newRoom();
  expect(await visit(room, [{ a: 1 }, { b: "别跑\n这个" }], [], [3])).toEqual([]);
  expect(readFileSync(fileOf(room), "utf8")).toBe(`${HEADER}[{"a":1},{"b":"别跑\\n这个"}]\n[3]\n`);
  expect(await visit(room)).toEqual([{ a: 1 }, { b: "别跑\n这个" }, 3]);
});

test("gives back any text unchanged", async () => {
  const texts = [...fc.sample(fc.string({ unit: "binary" }), { seed: 1, numRuns: 300 }), "\ud800", "\0", "\u2028"];
  const long = "字".repeat(1_500_000);
  const room = newRoom();
  await visit(room, texts, [long], [long]);
  expect(readJournal(room)).toEqual([...texts, long, long]);
});

test("keeps its folders and its file to the user", async () => {
  const room = newRoom();
  await visit(room);
  expect([dirname(room), room, fileOf(room)].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700, 0o600]);
});

test("a write torn at any byte loses its whole commit and nothing else", async () => {
  const first = `${HEADER}[1,2]`;
  const whole = Buffer.from(`${first}\n[3,"字"]\n`);
  for (let length = 0; length <= whole.length; length++) {
    const room = roomHolding(whole.subarray(0, length));
    const kept = length >= whole.length - 1 ? [1, 2, 3, "字"] : length >= first.length ? [1, 2] : [];
    expect(await visit(room, ["next"])).toEqual(kept);
    expect(readJournal(room)).toEqual([...kept, "next"]);
  }
});

test("repairs a last line in which a power cut left zeros", async () => {
  const room = roomHolding(`${HEADER}[1]\n[2,"\0\0\0\0"]\n`);
  expect(await visit(room)).toEqual([1]);
  expect(readFileSync(fileOf(room), "utf8")).toBe(`${HEADER}[1]\n`);
});

test("opens a file that an editor saved", async () => {
  const room = roomHolding(`\ufeff${HEADER.trim()}\r\n[1]\r\n\r\n[2]`);
  expect(await visit(room, [3])).toEqual([1, 2]);
  expect(readJournal(room)).toEqual([1, 2, 3]);
});

test.each([
  ["a broken line in the middle", `${HEADER}[1]\n[2,\n[3]\n`, "line 3: this line is damaged"],
  ["a broken last line that was written whole", `${HEADER}[1]\n[2,\n`, "line 3: this line is damaged"],
  ["zeros in the middle", `${HEADER}\0\0\n[3]\n`, "line 2: this line is damaged"],
  ["a line that is no commit", `${HEADER}{"a":1}\n`, "line 2: this line is damaged"],
  ["bytes that are not UTF-8", Buffer.from(`${HEADER}["\xff"]\n[2]\n`, "latin1"), "line 2: this line is damaged"],
  ["damage ahead of a torn line", `${HEADER}oops\n[2`, "line 2: this line is damaged"],
  ["someone else's file", "notes", "line 1: this is not the header"],
  ["a missing header", "[1]\n", "line 1: this is not the header"],
  ["a newer format", '{"format":"posy-journal","version":2}\n[1', "line 1: a newer Posy"],
])("refuses %s and alters nothing", async (_, content, problem) => {
  const room = roomHolding(content);
  const error = await openJournal(room).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(`${fileOf(room)}, ${problem}`);
  expect(() => readJournal(room)).toThrow(error.message);
  expect(readFileSync(fileOf(room))).toEqual(Buffer.from(content));

  writeFileSync(fileOf(room), `${HEADER}["mended"]\n`);
  expect(await visit(room)).toEqual(["mended"]);
});

test("a viewer reads a room in use, and leaves a write in progress alone", async () => {
  const room = newRoom();
  const { journal } = await openJournal(room);
  journal.append([1]);
  appendFileSync(fileOf(room), "[2,");
  expect(readJournal(room)).toEqual([1]);
  expect(readFileSync(fileOf(room), "utf8")).toBe(`${HEADER}[1]\n[2,`);
  journal.close();
});

test("a viewer is told that a room does not exist, and does not create it", () => {
  const room = newRoom();
  expect(() => readJournal(room)).toThrow(/no room "room"/);
  expect(existsSync(room)).toBe(false);
});

test("says so when the room cannot be a folder", async () => {
  const room = join(fileOf(roomHolding("")), "room");
  await expect(openJournal(room)).rejects.toThrow(/ENOTDIR.*POSY_HOME/);
});

test("refuses an append after closing", async () => {
  const { journal } = await openJournal(newRoom());
  journal.close();
  journal.close();
  expect(() => journal.append([1])).toThrow(/closed/);
});

test("opens a file that is longer than a string can be", async () => {
  const room = roomHolding(HEADER);
  const line = Buffer.from(`[7${" ".repeat(1 << 23)}]\n`);
  const count = Math.ceil(constants.MAX_STRING_LENGTH / line.length) + 1;
  for (let written = 0; written < count; written++) appendFileSync(fileOf(room), line);
  expect(await visit(room)).toEqual(Array(count).fill(7));
});
