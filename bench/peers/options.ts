import { Command } from "commander";
import { wholeNumber } from "../../src/app/cli/values.ts";
import { SUBJECTS, type SubjectName } from "./subjects.ts";

export interface Options {
  agents: SubjectName[];
  runs: number;
  slowRuns: number;
  screens?: boolean;
}

export function readOptions(): Options {
  const names = Object.keys(SUBJECTS);
  const program = new Command("npm run bench:peers --")
    .option("--agents <names>", `some of: ${names.join(", ")}`, (given) => given.split(","), names)
    .option("--runs <count>", "runs of each trial", wholeNumber, 5)
    .option("--slow-runs <count>", "runs of a trial in which the agent waits the command out", wholeNumber, 1)
    .option("--screens", "print the screen after each trial");
  const options = program.parse().opts<Options>();
  const unknown = options.agents.find((name) => !names.includes(name));
  if (unknown !== undefined) program.error(`"${unknown}" is not one of ${names.join(", ")}.`);
  return options;
}
