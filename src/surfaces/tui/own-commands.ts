import type { Draft } from "../../protocol/commands.ts";
import { MAIN } from "../../protocol/ids.ts";
import { EFFORTS } from "../../protocol/settings.ts";
import { readsAsProse, SLASH_COMMANDS } from "../../protocol/slash.ts";
import { lastWords } from "../../state/queries.ts";
import type { Room } from "../../state/room.ts";
import { printable } from "../printable.ts";
import { showHelp } from "./help.ts";
import type { Screen } from "./screen.ts";
import type { LocalCommand } from "./ui.ts";

/** The caller's commands, among those that the terminal has for any room. */
export function withOwnCommands(given: LocalCommand[], screen: Screen, room: Room): LocalCommand[] {
  const copy = (what: string): void => {
    const { executors, lastOrder } = room.snapshot().state;
    const executor = executors.get(lastOrder?.executor ?? MAIN);
    const text = printable((what === "link" ? screen.link : executor && lastWords(executor)) ?? "");
    if (text !== "") screen.tui.terminal.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
    screen.print(text === "" ? screen.words.nothingToCopy : screen.words.copied);
  };
  const chooseEffort = async (): Promise<void> => {
    const now = room.snapshot().state.settings.effort;
    const effort = await screen.pick(
      { title: `/effort: ${SLASH_COMMANDS.effort[screen.language]}` },
      EFFORTS.map((value) => ({ value, label: value, current: value === now })),
    );
    if (effort) room.send({ type: "say", text: `/effort ${effort}` });
  };

  const commands: LocalCommand[] = [
    { name: "help", help: { en: "keys and commands", zh: "按键和命令" }, run: () => showHelp(screen, commands) },
    ...given.filter(({ run }) => run),
    {
      name: "effort",
      args: SLASH_COMMANDS.effort.args,
      help: SLASH_COMMANDS.effort,
      bareOnly: true,
      run: chooseEffort,
    },
    {
      name: "copy",
      args: "[link]",
      help: { en: "copy the executor's last answer", zh: "复制执行者的上一条回答" },
      run: copy,
    },
    { name: "quit", aliases: ["exit"], help: { en: "leave Posy", zh: "退出 Posy" }, run: () => screen.leave() },
    // A skill comes last, so that it cannot take a command's name.
    ...given.filter(({ run }) => !run),
  ];
  return commands;
}

/** The command that the draft begins with. A paste is content, whatever it begins with. */
export function commandIn({ text, pasted }: Draft, commands: LocalCommand[]): LocalCommand | undefined {
  const [whole, word] = /^\/(\S+)\s*/.exec(text) ?? [];
  if (word === undefined || pasted?.some((paste) => text.startsWith(paste))) return undefined;
  const command = commands.find(({ name, aliases = [] }) => [name, ...aliases].includes(word));
  return command && takes(command, text.slice(whole?.length)) ? command : undefined;
}

function takes({ run, args, bareOnly }: LocalCommand, rest: string): boolean {
  if (bareOnly) return rest === "";
  if (!run || args === "[FILE]") return true;
  // A room's name may be Chinese.
  return args ? !/\s/.test(rest) : !readsAsProse(rest);
}
