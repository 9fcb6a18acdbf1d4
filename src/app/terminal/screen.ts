import { Screen } from "../../surfaces/tui/screen.ts";
import type { Configuration, Flags } from "../configuration.ts";

export interface TalkFlags extends Flags {
  /** Choose a room to resume. */
  resume?: boolean;
}

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== "dumb";
}

/** Draws the prompt, and only then reads the settings, if they are yet to be read, and lets `use` load what it needs. */
export async function onScreen(
  configuration: Configuration | (() => Promise<Configuration>),
  use: (screen: Screen) => Promise<void>,
): Promise<void> {
  const screen = new Screen(/^zh/i.test(process.env.LC_ALL || process.env.LANG || "") ? "zh" : "en");
  try {
    const { settings } = typeof configuration === "function" ? await configuration() : configuration;
    screen.adopt({ ...settings, language: settings.language === "auto" ? undefined : settings.language });
    await use(screen);
  } finally {
    screen.close();
  }
}
