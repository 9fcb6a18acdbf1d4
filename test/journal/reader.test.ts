import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { encodeLine, HEADER } from "../../src/journal/format.ts";
import { JournalReader, openJournal, readJournal } from "../../src/journal/index.ts";

function newReader() {
  const dir = mkdtempSync(join(tmpdir(), "posy-test-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return { dir, reader: new JournalReader(dir) };
}

test("a reader that looks after every byte has each whole commit once, and a writer goes on from it", async () => {
  const { dir, reader } = newReader();
  for (const byte of Buffer.concat([HEADER, encodeLine(["一", "two"]), encodeLine(["three"]), Buffer.from('["to')])) {
    appendFileSync(reader.path, Buffer.of(byte));
    expect(await reader.readOn()).toEqual(readJournal(dir));
  }
  const { journal, events } = await openJournal(dir, reader);
  journal.append(["four"]);
  journal.close();
  expect(events).toEqual(["一", "two", "three"]);
  expect(readJournal(dir)).toEqual(["一", "two", "three", "four"]);
});

test("a journal that was put back from a backup is not written to at the reader's old place", async () => {
  const { dir, reader } = newReader();
  writeFileSync(reader.path, Buffer.concat([HEADER, encodeLine(["one"]), encodeLine(["two"])]));
  await reader.readOn();
  writeFileSync(reader.path, Buffer.concat([HEADER, encodeLine(["one"])]));
  await expect(openJournal(dir, reader)).rejects.toThrow("has been replaced");
  expect(readJournal(dir)).toEqual(["one"]);
});
