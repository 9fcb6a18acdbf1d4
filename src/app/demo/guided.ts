import { Conversation, type LocalCommand, type Screen } from "../../surfaces/tui/index.ts";
import type { Flags } from "../session.ts";
import { APP_WORDS, helpFor } from "../terminal/words.ts";
import { coach } from "./coach.ts";
import { withPracticeRoom } from "./room.ts";
import { DEMO_SCRIPT } from "./script.ts";

/** The practice room on the screen. Resolves with true if the user leaves it to set up a model. */
export function showDemo(screen: Screen, flags: Flags): Promise<boolean> {
  return withPracticeRoom(
    flags,
    { warn: (message) => screen.print(message) },
    async ({ room, history, configuration }) => {
      let wantsModel = false;
      const setUp = (): void => {
        wantsModel = true;
        screen.leave();
      };
      const commands: LocalCommand[] = [{ name: "setup", help: helpFor("setup"), run: setUp }];
      await new Conversation(screen, {
        ...configuration.settings,
        ...{ room, history, commands, coach },
        introduction: (language) => [DEMO_SCRIPT[language].intro, APP_WORDS[language].howToSetUp],
      }).ended;
      return wantsModel;
    },
  );
}
