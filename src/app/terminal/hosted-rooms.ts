import { Conversation, type LocalCommand, type Screen, type Ui } from "../../surfaces/tui/index.ts";
import type { Api } from "../../surfaces/web/client/api.ts";
import type { RemoteRoom } from "../../surfaces/web/client/remote-room.ts";
import { describeConnection } from "../../surfaces/web/client/words.ts";
import { enter, leave, reach } from "../attached.ts";
import { type Configuration, configure } from "../configuration.ts";
import { onScreen } from "./screen.ts";
import { APP_WORDS, helpFor } from "./words.ts";

/** How far back the terminal can scroll. */
const EARLIER_EVENTS = 5000;

/** `posy attach`: one of a server's rooms after another on the screen, until the user leaves. */
export async function showHostedRooms(given?: string, named?: string): Promise<void> {
  const configuration = await configure({});
  await onScreen(configuration, async (screen) => {
    const link = given ?? (await screen.ask({ title: APP_WORDS[screen.language].hosted.link, secret: true }));
    if (link === undefined) return;
    const { api, name = await chooseRoom(api, screen) } = await reach(link, named);
    let room = name === undefined ? undefined : await enter(api, name);
    while (room) {
      const next = await showRoom(screen, room, configuration);
      await leave(room);
      room = next;
    }
  });
}

/** The next room is joined before this one is left, so that one which cannot be joined costs nothing. */
async function showRoom(
  screen: Screen,
  room: RemoteRoom,
  { settings }: Configuration,
): Promise<RemoteRoom | undefined> {
  const { api } = room;
  let next: RemoteRoom | undefined;
  const goTo = async (name?: string): Promise<void> => {
    if (name === undefined || name === room.name) return;
    next = await enter(api, name);
    screen.leave();
  };
  const commands: LocalCommand[] = [
    {
      name: "new",
      aliases: ["clear"],
      args: "[NAME]",
      help: helpFor("new"),
      run: async (name) => goTo(await api.create(name || undefined)),
    },
    {
      name: "rooms",
      aliases: ["resume"],
      help: helpFor("rooms"),
      run: async (_, ui) => goTo(await chooseRoom(api, ui, room.name)),
    },
    {
      name: "timeline",
      help: { en: "draw what happened when", zh: "画出时间线" },
      bareOnly: true,
      run: (_, ui) => showTimeline(room, ui),
    },
  ];
  const coach = (): string | undefined =>
    room.connection.state === "joined" ? undefined : describeConnection(room.connection, screen.language);
  await room.loadEarlier(EARLIER_EVENTS);
  await new Conversation(screen, { ...settings, room, history: room.history, hosted: true, commands, coach }).ended;
  return next;
}

async function showTimeline(room: RemoteRoom, ui: Ui): Promise<void> {
  const [{ drawTerminalTimeline }, { timeline }] = await Promise.all([
    import("../../surfaces/timeline/terminal.ts"),
    room.api.timeline(room.name),
  ]);
  const { now } = room.snapshot();
  await ui.page((width) => drawTerminalTimeline(timeline, { width, language: ui.language, now }));
}

/** Undefined if the user backs out, or there is no room but the open one. */
async function chooseRoom(api: Api, ui: Ui, open?: string): Promise<string | undefined> {
  const words = APP_WORDS[ui.language];
  const { rooms, canCreate } = await api.rooms();
  const others = rooms.filter(({ name }) => name !== open);
  if (others.length === 0) return open === undefined ? api.create() : void ui.print(words.noRooms);
  if (!canCreate) return others[0]?.name;
  const choice = await ui.pick({ title: words.hosted.room }, [
    ...others.map(({ name, title }) => ({ value: name, label: title ?? name, description: name })),
    { value: "", label: words.hosted.fresh },
  ]);
  return choice === "" ? api.create() : choice;
}
