import { Screen } from "../../surfaces/tui/screen.ts";
import type { Configuration } from "../configuration.ts";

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
