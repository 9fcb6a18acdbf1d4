import { messageOf } from "../protocol/errors.ts";
import type { Language } from "../protocol/settings.ts";
import type { Room } from "../state/room.ts";
import type { LocalCommand } from "../surfaces/tui/ui.ts";
import { formatLink } from "../surfaces/web/wire.ts";
import type { Hosting } from "./host.ts";

const en = {
  shared:
    "Open this in a browser, or give it to posy attach. Whoever has it can run commands as you. /web off ends it.",
  off: "This room is not shared now. Any earlier link opens nothing.",
  usage: "Say /web, /web PORT or /web off.",
};

const zh: typeof en = {
  shared: "用浏览器打开，或交给 posy attach。拿到链接的人都能以你的身份运行命令。/web off 结束共享。",
  off: "房间现在没有共享，之前的链接都已失效。",
  usage: "用法：/web、/web 端口 或 /web off。",
};

const WORDS: Record<Language, typeof en> = { en, zh };

/** `/web`. Call `close` when the terminal leaves the room. */
export function webCommand(room: Room, home: string): LocalCommand & { close(): Promise<void> } {
  let sharing: Promise<Hosting> | undefined;
  const close = async (): Promise<void> => {
    const ending = sharing;
    sharing = undefined;
    await ending?.then(
      (hosting) => hosting.close(),
      () => {},
    );
  };

  return {
    name: "web",
    args: "[PORT|off]",
    help: { en: "share this room with a browser", zh: "把这个房间共享到浏览器" },
    close,
    async run(rest, ui): Promise<void> {
      const words = WORDS[ui.language];
      const argument = rest.normalize("NFKC").trim().toLowerCase();
      const port = /^\d+$/.test(argument) && Number(argument) <= 65_535 ? Number(argument) : undefined;
      if (argument !== "" && argument !== "off" && port === undefined) return ui.print(words.usage);
      if (argument !== "") await close();
      if (argument === "off") return ui.print(words.off);
      sharing ??= import("./host.ts").then(({ share }) => share(home, room, port));
      try {
        // What the terminal prints is not stored, so the token stays out of the journal.
        ui.print(`${formatLink((await sharing).link)}\n${words.shared}`);
      } catch (error) {
        sharing = undefined;
        ui.print(messageOf(error));
      }
    },
  };
}
