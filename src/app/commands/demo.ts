import { configure, type Flags } from "../configuration.ts";
import { hasTerminal } from "../has-terminal.ts";
import { onScreen } from "../terminal/screen.ts";

export async function runDemo(flags: Flags): Promise<void> {
  if (hasTerminal())
    return onScreen(await configure(flags), async (screen) => {
      const wantsModel = await (await import("../demo/guided.ts")).showDemo(screen, flags);
      if (wantsModel)
        await (await import("../terminal/rooms.ts")).showRooms(screen, { ...flags, room: undefined }, { setUp: true });
    });

  const { keepTimeline, withPracticeRoom } = await import("../demo/room.ts");
  const { playScriptedUser } = await import("../demo/scripted-user.ts");
  await withPracticeRoom(flags, {}, async (session) => {
    await playScriptedUser(session.room, process.stdout);
    console.log(`\n${await keepTimeline(session)}`);
  });
}
