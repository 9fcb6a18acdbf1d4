import type { Command } from "commander";
import type { Flags } from "../session.ts";

export function addAcpCommands(posy: Command, flags: () => Flags): void {
  posy
    .command("acp")
    .description("serve Zed, JetBrains or another editor over the Agent Client Protocol")
    .action(async () => (await import("../commands/acp.ts")).runAcp(flags()));
}
