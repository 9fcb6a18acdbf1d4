import { commandHelp } from "./completion.ts";
import type { AnyAction } from "./keys.ts";
import type { Screen } from "./screen.ts";
import { clean, hang, padTo, wrap } from "./text.ts";
import { accent, bold, dim } from "./theme.ts";
import type { LocalCommand } from "./ui.ts";

export function showHelp(screen: Screen, commands: LocalCommand[]): Promise<void> {
  const { words, keys, language } = screen;
  return screen.page((width) => {
    const row = (name: string, text: string): string[] =>
      hang(wrap(text, width - 26), `   ${accent(padTo(clean(name), 21))} `);
    return [
      ` ${bold(words.keysTitle)}`,
      ...Object.entries(words.actions).flatMap(([action, text]) =>
        row(keys.labels(action as AnyAction).join(", "), text),
      ),
      "",
      ` ${bold(words.commandsTitle)}`,
      ...commandHelp(commands, language).flatMap(({ name, args, help }) => row(`/${name}`, `${help}  ${dim(args)}`)),
    ];
  });
}
