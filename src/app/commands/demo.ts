import { configure, type Flags } from "../configuration.ts";
import { DEMO_SCRIPT } from "../demo/script.ts";
import { hasTerminal, onScreen } from "../terminal/screen.ts";

export async function runDemo(flags: Flags): Promise<void> {
  if (hasTerminal())
    return onScreen(await configure(flags), async (screen) => {
      const wantsModel = await (await import("../demo/guided.ts")).showDemo(screen, flags);
      if (wantsModel)
        await (await import("../terminal/rooms.ts")).showRooms(screen, { ...flags, room: undefined }, { setUp: true });
    });

  const { withPracticeRoom } = await import("../demo/room.ts");
  const { playScriptedUser } = await import("../demo/scripted-user.ts");
  await withPracticeRoom(flags, {}, async ({ room }) => {
    await playScriptedUser(room, process.stdout);
    console.log(`\n${DEMO_SCRIPT[room.snapshot().state.settings.language].toDraw(room.name)}`);
  });
}
