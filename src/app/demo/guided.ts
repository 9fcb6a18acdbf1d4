import { Conversation, type Screen } from "../../surfaces/tui/index.ts";
import type { Flags, Session } from "../session.ts";
import { timelineCommand } from "../terminal/commands.ts";
import { APP_WORDS, helpFor } from "../terminal/words.ts";
import { coach } from "./coach.ts";
import { keepTimeline, withPracticeRoom } from "./room.ts";
import { DEMO_SCRIPT } from "./script.ts";

/** The practice room on the screen. Resolves with true if the user leaves it to set up a model. */
export function showDemo(screen: Screen, flags: Flags): Promise<boolean> {
  return withPracticeRoom(flags, { warn: (message) => screen.print(message) }, async (session) => {
    const { room, history, configuration } = session;
    let wantsModel = false;
    const setUp = (): void => {
      wantsModel = true;
      screen.leave();
    };
    await new Conversation(screen, {
      ...configuration.settings,
      ...{ room, history, coach },
      commands: [{ name: "setup", help: helpFor("setup"), run: setUp }, timelineCommand(room.name)],
      introduction: (language) => [DEMO_SCRIPT[language].intro, APP_WORDS[language].howToSetUp],
    }).ended;
    screen.parting = wantsModel ? [] : await closingTimeline(screen, session);
    return wantsModel;
  });
}

async function closingTimeline(screen: Screen, session: Session): Promise<string[]> {
  const { room } = session;
  if (room.snapshot().state.counts.turns === 0) return [];
  const where = await keepTimeline(session);
  const { timelineDrawing } = await import("../terminal/timeline.ts");
  return [...timelineDrawing(room.name)(screen.tui.terminal.columns), "", ` ${where}`];
}
