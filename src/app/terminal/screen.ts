import type { Language } from "../../protocol/settings.ts";
import type { Screen } from "../../surfaces/tui/screen.ts";
import type { Configuration, Flags } from "../configuration.ts";

export interface TalkFlags extends Flags {
  /** Choose a room to resume. */
  resume?: boolean;
}

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== "dumb";
}

/** Draws the prompt, and only then lets `use` load what it needs. */
export async function onScreen(configuration: Configuration, use: (screen: Screen) => Promise<void>): Promise<void> {
  const { Screen } = await import("../../surfaces/tui/screen.ts");
  const { keys, mouse } = configuration.settings;
  const screen = new Screen({ keys, mouse, language: languageOf(configuration) });
  try {
    await use(screen);
  } finally {
    screen.close();
  }
}

function languageOf({ settings: { language = "auto" }, env }: Configuration): Language {
  return language !== "auto" ? language : /^zh/i.test(env.LC_ALL || env.LANG || "") ? "zh" : "en";
}
