import { once } from "node:events";
import { createInterface } from "node:readline";
import { messageOf } from "../../protocol/errors.ts";
import { parseRemark } from "../../triage/cases.ts";
import type { LoadableTriage } from "../../triage/index.ts";

/** `posy triage`: one verdict line for each `{text, context}` line. A bad line gets an error line, and exit status 1. */
export async function runTriage(triage: LoadableTriage): Promise<void> {
  await triage.load();
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    if (line.trim() === "") continue;
    let answer: object;
    try {
      const { text, context } = parseRemark(line);
      answer = triage.read(text, context);
    } catch (error) {
      answer = { error: `line ${number}: ${messageOf(error)}`, line: number };
      process.exitCode = 1;
    }
    if (!process.stdout.write(`${JSON.stringify(answer)}\n`)) await once(process.stdout, "drain");
  }
}
