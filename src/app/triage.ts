import { existsSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import type { TriageCase } from "../protocol/verdict.ts";
import { createTriage, type LoadableTriage } from "../triage/index.ts";

/** Triage that keeps the user's corrections in a case file under `home`. They never leave the machine. */
export function userTriage(home: string, warn: (message: string) => void): LoadableTriage {
  const path = join(home, "corrections.jsonl");
  const triage = createTriage();
  const cases = (): Promise<typeof import("../triage/cases.ts")> => import("../triage/cases.ts");

  const recall = async (): Promise<void> => {
    if (!existsSync(path)) return;
    const file = await (await cases()).readCaseFile(path);
    for (const correction of file.cases) triage.learn(correction);
    for (const problem of file.problems) warn(`A correction was skipped. ${problem}`);
  };
  const keep = async (correction: TriageCase): Promise<void> =>
    appendFile(path, (await cases()).formatCase(correction), { mode: 0o600 });

  let loading: Promise<void> | undefined;
  return {
    ...triage,
    load(): Promise<void> {
      loading ??= Promise.all([triage.load(), recall().catch((error) => warn(messageOf(error)))]).then(() => {});
      return loading;
    },
    learn(correction): void {
      triage.learn(correction);
      keep(correction).catch((error) =>
        warn(`The correction holds until Posy exits, but could not be saved: ${messageOf(error)}`),
      );
    },
  };
}
