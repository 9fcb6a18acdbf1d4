import type { Command } from "commander";
import type { Flags } from "../session.ts";

export function addAcpCommands(posy: Command, flags: () => Flags): void {
  posy
    .command("acp")
    .description("serve Zed, JetBrains or another editor over the Agent Client Protocol")
    .option("--detach", "end each prompt once it is heard, for an editor that sends nothing during a turn")
    .action(async ({ detach = false }) => (await import("../commands/acp.ts")).runAcp(flags(), detach));
}
