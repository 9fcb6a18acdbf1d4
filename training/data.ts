import { readdir } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { TriageCase } from "../src/protocol/verdict.ts";
import { readCaseFile } from "../src/triage/cases.ts";
import { nearDuplicateOf } from "./overlap.ts";

type Folder = "train" | "plain" | "dev" | "test" | "anywhere";

export function pathOf(relative: string): string {
  return fileURLToPath(new URL(relative, import.meta.url));
}

export async function readFolder(folder: Folder): Promise<TriageCase[]> {
  const cases: TriageCase[] = [];
  for (const name of (await readdir(pathOf(`cases/${folder}`))).sort()) {
    const file = await readCaseFile(pathOf(`cases/${folder}/${name}`));
    if (file.problems.length > 0) throw new Error(file.problems.join("\n"));
    cases.push(...file.cases);
  }
  return cases;
}

export interface Splits {
  train: TriageCase[];
  /** Everyday remarks, which the many hard cases of `train` would otherwise drown out. */
  plain: TriageCase[];
  /** Remarks with no context of their own, whose acts hold during any work. */
  anywhere: TriageCase[];
  dev: TriageCase[];
}

/** All that training and tuning may see. No remark in it nearly repeats one that it is to be scored on. */
export async function readSplits(): Promise<Splits> {
  const [test, dev] = [await readFolder("test"), await readFolder("dev")];
  const [repeatsTest, repeatsDev] = [nearDuplicateOf(test), nearDuplicateOf(dev)];
  const forTraining = async (folder: Folder): Promise<TriageCase[]> =>
    (await readFolder(folder)).filter(({ text }) => !repeatsTest(text) && !repeatsDev(text));
  return {
    train: await forTraining("train"),
    plain: await forTraining("plain"),
    anywhere: await forTraining("anywhere"),
    dev: dev.filter(({ text }) => !repeatsTest(text)),
  };
}
