import { type Command, Option } from "commander";
import { EFFORTS } from "../../protocol/settings.ts";
import type { Flags } from "../session.ts";

export function addSetupCommands(posy: Command, flags: () => Flags): void {
  posy
    .addOption(new Option("-c, --continue", "resume the latest room of this folder").conflicts("room"))
    .addOption(new Option("--effort <level>", "how much the executors reason (default: auto)").choices(EFFORTS));

  posy
    .command("doctor")
    .description("check the settings, the models, the tools and the MCP servers")
    .action(async () => (await import("../commands/doctor.ts")).runDoctor(flags()));

  posy
    .command("rooms")
    .description("list this folder's rooms, newest first")
    .option("--all", "the rooms of every folder")
    .option("--json", "print them as JSON")
    .action(async (options: object) => (await import("../commands/rooms.ts")).runRooms(options));

  posy
    .command("trust")
    .description("show what this project's own settings ask for, and allow it")
    .option("-y, --yes", "do not ask")
    .option("--revoke", "take the trust back")
    .action(async (options: object) => (await import("../commands/trust.ts")).runTrust(options));
}
