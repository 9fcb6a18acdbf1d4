import { WebSocket } from "ws";
import { UserError } from "../../protocol/errors.ts";
import { talkInLines } from "../../surfaces/plain/index.ts";
import type { LocalCommand, Ui } from "../../surfaces/tui/ui.ts";
import { Api } from "../../surfaces/web/client/api.ts";
import { joinRoom, type RemoteRoom } from "../../surfaces/web/client/remote-room.ts";
import { describeConnection } from "../../surfaces/web/client/words.ts";
import { parseLink } from "../../surfaces/web/wire.ts";
import { configure, type Flags } from "../configuration.ts";
import { hasTerminal, onScreen } from "../terminal/screen.ts";

/** With nobody at a terminal to give up, a script must not wait for ever on a server that has died. */
const GIVE_UP_MS = 60_000;
/** How far back the terminal can scroll. */
const EARLIER_EVENTS = 5000;

const WORDS = {
  en: { link: "Paste the link that posy serve or /web printed", room: "Which room?", fresh: "A new room" },
  zh: { link: "粘贴 posy serve 或 /web 打印的链接", room: "进哪个房间？", fresh: "新房间" },
};

export async function runAttach(given: string | undefined, flags: Flags): Promise<void> {
  const link = given ?? process.env.POSY_LINK;
  const room = await (hasTerminal() ? inTerminal : inLines)(link, flags.room);
  if (!room) return;
  await room.close();
  const unsent = room.unconfirmed.flatMap((command) => ("text" in command ? command.text : JSON.stringify(command)));
  if (unsent.length > 0) throw new UserError(`The room may not have heard this:\n${unsent.join("\n")}`);
}

async function inLines(link = "", name?: string): Promise<RemoteRoom | undefined> {
  const room = await join(link, name);
  if (!room) return undefined;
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
  if (trouble && room.unconfirmed.length === 0) throw new UserError(trouble);
  return room;
}

async function inTerminal(given?: string, name?: string): Promise<RemoteRoom | undefined> {
  const configuration = await configure({});
  let joined: RemoteRoom | undefined;
  await onScreen(configuration, async (screen) => {
    const link = given ?? (await screen.ask({ title: WORDS[screen.language].link, secret: true }));
    const room = link === undefined ? undefined : await join(link, name, screen);
    joined = room;
    if (!room) return;
    const [{ Conversation }] = await Promise.all([
      import("../../surfaces/tui/index.ts"),
      room.loadEarlier(EARLIER_EVENTS),
    ]);
    const coach = (): string | undefined =>
      room.connection.state === "joined" ? undefined : describeConnection(room.connection, screen.language);
    await new Conversation(screen, {
      ...configuration.settings,
      room,
      history: room.history,
      hosted: true,
      commands: [timelineCommand(room)],
      coach,
    }).ended;
  });
  return joined;
}

function timelineCommand(room: RemoteRoom): LocalCommand {
  return {
    name: "timeline",
    help: { en: "draw what happened when", zh: "画出时间线" },
    bareOnly: true,
    async run(_, ui): Promise<void> {
      const [{ drawTerminalTimeline }, { timeline }] = await Promise.all([
        import("../../surfaces/timeline/terminal.ts"),
        room.api.timeline(room.name),
      ]);
      const { now } = room.snapshot();
      await ui.page((width) => drawTerminalTimeline(timeline, { width, language: ui.language, now }));
    },
  };
}

/** Undefined if the user backs out. */
async function join(link: string, named?: string, ui?: Ui): Promise<RemoteRoom | undefined> {
  const { origin, token, room } = parseLink(link);
  if (!origin || !token)
    throw new UserError(
      "Give the whole link that posy serve or /web printed, in quotes: as the argument, or in POSY_LINK.",
    );
  const api = new Api({ origin, token });
  const name = named === undefined ? (room ?? (await chooseRoom(api, ui))) : await api.create(named);
  return name === undefined ? undefined : joinRoom(api, name, (url, protocols) => new WebSocket(url, protocols));
}

async function chooseRoom(api: Api, ui?: Ui): Promise<string | undefined> {
  const { rooms, canCreate } = await api.rooms();
  if (rooms.length === 0) return api.create();
  if (rooms.length === 1 && !(ui && canCreate)) return rooms[0]?.name;
  if (!ui)
    throw new UserError(
      `Name a room with --room. The latest are: ${rooms
        .slice(0, 10)
        .map(({ name }) => name)
        .join(", ")}`,
    );
  const words = WORDS[ui.language];
  const choice = await ui.pick({ title: words.room }, [
    ...rooms.map(({ name, title }) => ({ value: name, label: title ?? name, description: name })),
    { value: "", label: words.fresh },
  ]);
  return choice === "" ? api.create() : choice;
}
