import { type Command, Option } from "commander";
import type { Flags } from "../session.ts";

export function addTimelineCommands(posy: Command, flags: () => Flags): void {
  posy
    .command("timeline")
    .description("draw what was said in a room and what came of it, here or as a file")
    .argument("[room]", "its name (it may be open elsewhere)")
    .option("--out <file>", "write an interactive page (.html), a picture (.svg) or the data (.json)")
    .addOption(new Option("--language <language>", "of the labels (default: the room's)").choices(["en", "zh"]))
    .action(async (room: string | undefined, options: object) =>
      (await import("../commands/timeline.ts")).runTimeline(room ?? flags().room, options),
    );
}
