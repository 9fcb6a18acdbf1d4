import { chooseModels } from "../../models/index.ts";
import { talkInLines } from "../../surfaces/plain/index.ts";
import { runTui } from "../../surfaces/tui/index.ts";
import { type Flags, HOW_TO_ADD_A_MODEL, warn, withRoom } from "../session.ts";

export async function runTalk(flags: Flags): Promise<void> {
  const models = await chooseModels(flags, process.env);
  if (!models) {
    warn(`${HOW_TO_ADD_A_MODEL}\nMeanwhile, here is the practice room.`);
    // The named room is real work, which a scripted model must not touch.
    return (await import("./demo.ts")).runDemo({ ...flags, room: undefined });
  }
  await withRoom(flags, { models }, async ({ room, history, triage }) => {
    await triage.load();
    if (process.stdin.isTTY && process.stdout.isTTY) await runTui({ room, history });
    else await talkInLines(room, process.stdin, process.stdout);
  });
}
