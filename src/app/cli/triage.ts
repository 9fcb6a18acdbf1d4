import type { Command } from "commander";
import type { Flags } from "../session.ts";
import { wholeNumber } from "./values.ts";

export function addTriageCommands(posy: Command, flags: () => Flags): void {
  posy
    .command("triage")
    .description("read {text, context} lines and write verdicts, offline")
    .action(async () => {
      const [{ runTriage }, { userTriage }, { posyHome }] = await Promise.all([
        import("../commands/triage.ts"),
        import("../triage.ts"),
        import("../home.ts"),
      ]);
      await runTriage(userTriage(posyHome(process.env), console.error));
    });

  posy
    .command("eval")
    .description("score triage on case files, beside a language model if one is named")
    .argument("<files...>", "case files, such as your corrections")
    .option("--systems <names>", "some of rules,embedded,offline,model,cascade")
    .option("--sample <count>", "take this many cases, evenly spaced", wholeNumber)
    .option("--json", "print the figures as JSON")
    .action(async (files: string[], options: object) =>
      (await import("../commands/eval.ts")).runEval(files, { ...flags(), ...options }),
    );
}
