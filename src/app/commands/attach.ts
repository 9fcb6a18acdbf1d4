import { UserError } from "../../protocol/errors.ts";
import { talkInLines } from "../../surfaces/plain/index.ts";
import type { Api } from "../../surfaces/web/client/api.ts";
import { enter, leave, reach } from "../attached.ts";
import type { Flags } from "../configuration.ts";
import { hasTerminal } from "../has-terminal.ts";

/** With nobody at a terminal to give up, a script must not wait for ever on a server that has died. */
const GIVE_UP_MS = 60_000;
const NAMED_ROOMS = 10;

export async function runAttach(given: string | undefined, { room }: Flags): Promise<void> {
  const link = given ?? process.env.POSY_LINK;
  if (hasTerminal()) await (await import("../terminal/hosted-rooms.ts")).showHostedRooms(link, room);
  else await inLines(link ?? "", room);
}

async function inLines(link: string, named?: string): Promise<void> {
  const { api, name } = await reach(link, named);
  const room = await enter(api, name ?? (await onlyRoom(api)));
  let impatience: NodeJS.Timeout | undefined;
  const broken = new Promise<string | undefined>((resolve) =>
    room.watch(() => {
      const { connection } = room;
      if (connection.state === "ended") resolve(connection.error?.message);
      if (connection.state === "lost") impatience ??= setTimeout(resolve, GIVE_UP_MS, "The server cannot be reached.");
      else impatience = void clearTimeout(impatience);
    }),
  );
  process.stdout.on("error", () => void room.close());
  const trouble = await Promise.race([talkInLines(room, process.stdin, process.stdout), broken]);
  await leave(room);
  if (trouble) throw new UserError(trouble);
}

async function onlyRoom(api: Api): Promise<string> {
  const names = (await api.rooms()).rooms.map(({ name }) => name);
  if (names.length <= 1) return names[0] ?? api.create();
  throw new UserError(`Name a room with --room. The latest are: ${names.slice(0, NAMED_ROOMS).join(", ")}`);
}
