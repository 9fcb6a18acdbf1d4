export { Conversation, type ConversationOptions } from "./conversation.ts";
export { Screen, type ScreenOptions } from "./screen.ts";
export type { LocalCommand, Ui } from "./ui.ts";
