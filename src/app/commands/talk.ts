import type { Configuration, Flags } from "../configuration.ts";
import { hasTerminal } from "../has-terminal.ts";
import { onScreen } from "../terminal/screen.ts";

/** Only the screen is loaded before the first frame. */
export async function runTalk(flags: Flags): Promise<void> {
  const configure = async (): Promise<Configuration> => (await import("../configuration.ts")).configure(flags);
  if (hasTerminal())
    return onScreen(configure, async (screen) => (await import("../terminal/rooms.ts")).showRooms(screen, flags));

  const { HOW_TO_ADD_A_MODEL, warn, withRoom } = await import("../session.ts");
  const { isSetUp } = await import("../terminal/rooms.ts");
  if (!(await isSetUp(await configure()))) {
    warn(`${HOW_TO_ADD_A_MODEL}\nMeanwhile, here is the practice room.`);
    // The named room is real work, which a scripted model must not touch.
    return (await import("./demo.ts")).runDemo({ ...flags, room: undefined, continue: false });
  }
  const { talkInLines } = await import("../../surfaces/plain/index.ts");
  await withRoom(flags, {}, async ({ room, triage }) => {
    await triage.load();
    await talkInLines(room, process.stdin, process.stdout);
  });
}
