import { Conversation, type ConversationOptions } from "./conversation.ts";
import { Screen, type ScreenOptions } from "./screen.ts";

export { Conversation, type ConversationOptions } from "./conversation.ts";
export { Screen, type ScreenOptions } from "./screen.ts";
export type { LocalCommand, Ui } from "./ui.ts";

/** Shows one room until the user leaves. The room stays open: closing it is the caller's business. */
export async function runTui(options: ConversationOptions & ScreenOptions): Promise<void> {
  const screen = new Screen(options.language ?? "en");
  try {
    screen.adopt(options);
    await new Conversation(screen, options).ended;
  } finally {
    screen.close();
  }
}
