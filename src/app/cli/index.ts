import { Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { APIS } from "../../models/endpoint.ts";
import { APPROVE_LEVELS, DELIVERIES, MODES } from "../../protocol/settings.ts";
import { EXIT } from "../../surfaces/exit-status.ts";
import { hasTerminal } from "../has-terminal.ts";
import type { Flags } from "../session.ts";
import { addAcpCommands } from "./acp.ts";
import { addSetupCommands } from "./setup.ts";
import { addTimelineCommands } from "./timeline.ts";
import { addTriageCommands } from "./triage.ts";
import { wholeNumber } from "./values.ts";
import { addWebCommands } from "./web.ts";

/** Each command's code is loaded only when it runs. */
export function buildCli(): Command {
  const posy = new Command("posy")
    .description(manifest.description)
    .version(manifest.version)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("(posy --help lists the commands and options)")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.done : EXIT.badUsage))
    .option(
      "-p, --print <task>",
      'do one task and print the answer, for scripts ("-" reads the task from standard input)',
    )
    .option("--room <name>", "open or resume this room")
    .option("-r, --resume", "choose a room to resume")
    .option(
      "--executor <agent>",
      "put another agent to work: claude, codex, gemini, qwen, opencode, pi, or an ACP command",
    )
    .option("--model <name>", "the executors' model: provider/id, or an id")
    .option("--reception-model <name>", "reception's model (default: a fast, cheap one of the same provider)")
    .option("--decision-model <name>", "a decision model to settle doubtful remarks (default: reception's model does)")
    .option("--base-url <url>", "any compatible server; its key, if it needs one, goes in POSY_API_KEY")
    .addOption(new Option("--api <api>", "what that server speaks (default: openai-completions)").choices(APIS))
    .option("--context-window <tokens>", "the model's context window", wholeNumber)
    .addOption(new Option("--approve <level>", "what goes ahead unasked (default: edits)").choices(APPROVE_LEVELS))
    .addOption(new Option("--mode <mode>", "what becomes of remarks while work runs").choices(MODES))
    .addOption(new Option("--delivery <delivery>", "how many remarks are read at a boundary").choices(DELIVERIES))
    .addOption(new Option("--guard <state>", "let a nearly done step finish on a redirect").choices(["on", "off"]));
  const flags = (): Flags => posy.opts();

  posy.hook("preAction", (_, command) => {
    const { print, resume } = posy.opts();
    if (command === posy && posy.args.length > 0)
      posy.error(
        `error: posy has no command ${JSON.stringify(posy.args[0])}. Type a task at the prompt, or give it in quotes after -p`,
      );
    if (print !== undefined && command !== posy) posy.error(`error: -p does not go with posy ${command.name()}`);
    if (resume && (print !== undefined || command !== posy || !hasTerminal()))
      posy.error("error: --resume chooses from a list in the terminal. Here, give --room NAME or --continue");
  });
  posy.action(async ({ print }: { print?: string }) => {
    if (print === undefined) await (await import("../commands/talk.ts")).runTalk(flags());
    else await (await import("../commands/print.ts")).runPrint(print, flags());
  });

  posy
    .command("demo")
    .description("a practice room with a scripted model: needs no key")
    .action(async () => (await import("../commands/demo.ts")).runDemo(flags()));

  posy
    .command("rpc")
    .description("commands in and events out, as JSON Lines")
    .action(async () => (await import("../commands/rpc.ts")).runRpc(flags()));

  addSetupCommands(posy, flags);
  addTimelineCommands(posy, flags);
  addWebCommands(posy, flags);
  addAcpCommands(posy, flags);
  addTriageCommands(posy, flags);
  // Last, or the commands would inherit it. The hook above has a better error for them.
  return posy.allowExcessArguments();
}
