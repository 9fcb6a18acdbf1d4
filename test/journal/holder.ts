/** A process that opens a journal, for tests that need one to kill, to limit or to race. */
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { openJournal } from "../../src/journal/index.ts";

const roomDir = process.argv[2];
const size = () => statSync(join(roomDir, "journal.jsonl")).size;
const report = (value: object) => console.log(JSON.stringify(value));
let opened: Awaited<ReturnType<typeof openJournal>>;

for await (const line of createInterface(process.stdin)) {
  const { open, append, child, flood } = JSON.parse(line);
  try {
    if (open) opened = await openJournal(roomDir);
    if (append) opened.journal.append(append);
    for (let count = 0; flood; count++) {
      opened.journal.append([count, "x".repeat(50_000), count]);
      report({ stored: count });
    }
    report(child ? { pid: spawn("sleep", ["60"], { stdio: "ignore" }).pid } : {});
  } catch (error) {
    report({ error: (error as Error).message, size: size() });
  }
}
