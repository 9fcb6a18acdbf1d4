import { createHash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { TriageCase } from "../src/protocol/verdict.ts";
import { readCaseFile } from "../src/triage/cases.ts";
import { nearDuplicateOf } from "./overlap.ts";

type Folder = "train" | "dev" | "test" | "anywhere";

/** One training scene in this many is kept back for tuning and calibration. */
const DEV_EVERY = 12;
/** These files tell the same scenes in both languages, so a scene kept back from one would be learned from the other. */
const MIRRORED = /-(?:compound|pairs)\.jsonl$/;

export function pathOf(relative: string): string {
  return fileURLToPath(new URL(relative, import.meta.url));
}

export async function readFolder(folder: Folder, wanted = (_name: string): boolean => true): Promise<TriageCase[]> {
  const cases: TriageCase[] = [];
  for (const name of (await readdir(pathOf(`cases/${folder}`))).filter(wanted).sort()) {
    const file = await readCaseFile(pathOf(`cases/${folder}/${name}`));
    if (file.problems.length > 0) throw new Error(file.problems.join("\n"));
    cases.push(...file.cases);
  }
  return cases;
}

export function isKeptBack(key: string): boolean {
  return createHash("sha256").update(key).digest().readUInt32BE() % DEV_EVERY === 0;
}

export interface Splits {
  train: TriageCase[];
  /** Remarks with no context of their own, whose acts hold during any work. */
  anywhere: TriageCase[];
  dev: TriageCase[];
}

/** All that training and tuning may see. A remark that nearly repeats one of the test split is in none of it. */
export async function readSplits(): Promise<Splits> {
  const repeatsTest = nearDuplicateOf(await readFolder("test"));
  const read = async (...which: Parameters<typeof readFolder>): Promise<TriageCase[]> =>
    (await readFolder(...which)).filter(({ text }) => !repeatsTest(text));
  const written = await read("train", (name) => !MIRRORED.test(name));
  const mirrored = await read("train", (name) => MIRRORED.test(name));
  // Scenes that share a task stay on one side, because remarks are reused between them.
  const keptBack = ({ context }: TriageCase): boolean =>
    isKeptBack(context.executors[0]?.task ?? JSON.stringify(context));
  return {
    train: [...written.filter((one) => !keptBack(one)), ...mirrored],
    anywhere: await read("anywhere"),
    dev: [...written.filter(keptBack), ...(await read("dev"))],
  };
}
