import { SLASH_COMMANDS } from "../../protocol/slash.ts";
import type { LocalCommand, Ui } from "../../surfaces/tui/index.ts";
import type { Session } from "../session.ts";
import { mayLeave, pickRoom } from "./questions.ts";
import type { Destination } from "./rooms.ts";
import { helpFor } from "./words.ts";

/** The commands that need more than the room: other rooms, the settings and the disk. */
export function commandsFor(session: Session, goTo: (destination: Destination) => void): LocalCommand[] {
  const { room, configuration, skills } = session;
  const startAnew = async (name: string, ui: Ui): Promise<void> => {
    if (await mayLeave(ui, room)) goTo({ room: name || undefined });
  };
  const resume = async (_: string, ui: Ui): Promise<void> => {
    const name = await pickRoom(ui, configuration, room.name);
    if (name !== undefined && (await mayLeave(ui, room))) goTo({ room: name });
  };
  const setUp = async (_: string, ui: Ui): Promise<void> => {
    const { setUpModel } = await import("./set-up.ts");
    if ((await mayLeave(ui, room)) && (await setUpModel(ui, configuration))) goTo({ room: room.name, newModel: true });
  };
  return [
    {
      name: "model",
      args: SLASH_COMMANDS.model.args,
      help: SLASH_COMMANDS.model,
      bareOnly: true,
      run: async (_, ui) => (await import("./pick-model.ts")).pickModel(ui, session),
    },
    { name: "new", aliases: ["clear"], args: "[NAME]", help: helpFor("new"), run: startAnew },
    { name: "rooms", aliases: ["resume"], help: helpFor("rooms"), run: resume },
    { name: "setup", aliases: ["login"], help: helpFor("setup"), run: setUp },
    timelineCommand(room.name),
    ...skills
      .filter(({ name }) => !Object.hasOwn(SLASH_COMMANDS, name))
      .map(({ name, description }) => ({ name, help: { en: description, zh: description } })),
  ];
}

export function timelineCommand(room: string): LocalCommand {
  return {
    name: "timeline",
    args: "[FILE]",
    help: helpFor("timeline"),
    run: async (file, ui) => (await import("./timeline.ts")).showTimeline(ui, room, file),
  };
}
