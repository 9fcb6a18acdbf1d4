import { type Command, InvalidArgumentError } from "commander";
import type { NotifyOptions } from "../commands/notify.ts";
import type { ServeOptions } from "../commands/serve.ts";
import type { Flags } from "../session.ts";
import { wholeNumber } from "./values.ts";

/** POSY on a telephone's keypad. */
const DEFAULT_PORT = 7679;

function port(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError("A port is at most 65535.");
  return Number(text);
}

/** Takes a name as people paste it, with a scheme or a port too. */
function hostNames(text: string, earlier: string[] = []): string[] {
  const url = text.includes("://") ? text : `http://${text}`;
  if (!URL.canParse(url)) throw new InvalidArgumentError("Give a host name, such as box.example.org.");
  return [...earlier, new URL(url).hostname];
}

export function addWebCommands(posy: Command, flags: () => Flags): void {
  posy
    .command("serve")
    .description("host rooms for browsers and posy attach, with no terminal open")
    .option("--port <number>", "the port to listen on; 0 takes any that is free", port, DEFAULT_PORT)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--allow-host <name>", "a name that a tunnel or a proxy reaches it by (may be repeated)", hostNames)
    .action(async (options: ServeOptions) => (await import("../commands/serve.ts")).runServe(options, flags()));

  posy
    .command("attach")
    .description("join a hosted room from this terminal")
    .argument("[link]", "the link that posy serve or /web printed (default: POSY_LINK, or else it asks)")
    .action(async (link?: string) => {
      // Overwrites the arguments, which `ps` would show to everyone, the room's own commands included.
      process.title = "posy attach";
      await (await import("../commands/attach.ts")).runAttach(link, flags());
    });

  posy
    .command("notify")
    .description("push a notice from outside, such as a CI result, to a hosted room")
    .argument("[text...]", 'what to say ("-" or nothing reads standard input)')
    .option("--source <name>", "who it is from", "notify")
    .option("--wake", "have it start a turn if none is running")
    .option("--url <url>", "a server elsewhere; its notice token goes in POSY_NOTICE_TOKEN")
    .action(async (words: string[], options: NotifyOptions) =>
      (await import("../commands/notify.ts")).runNotify(words, options, flags()),
    );
}
