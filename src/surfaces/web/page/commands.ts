import { messageOf } from "../../../protocol/errors.ts";
import { SLASH_COMMANDS } from "../../../protocol/slash.ts";
import { hrefOf } from "./address.ts";
import type { Said } from "./draft.ts";
import type { Visit } from "./visit.ts";

export interface CommandHelp {
  args: string;
  en: string;
  zh: string;
}

/** The parts of the page that a command can bring up. */
export interface Places {
  timeline(): void;
  rooms(): void;
}

const PAGE_COMMANDS = {
  new: { args: "[NAME]", en: "start a new room", zh: "新开一个房间" },
  rooms: { args: "", en: "go to another room", zh: "去别的房间" },
  timeline: { args: "", en: "show the timeline", zh: "查看时间线" },
};

/** The commands that begin as the draft does, with an exact match first. */
export function commandsFor(text: string): [string, CommandHelp][] {
  return /^\/[a-z]*$/.test(text)
    ? Object.entries<CommandHelp>({ ...SLASH_COMMANDS, ...PAGE_COMMANDS })
        .filter(([name]) => name.startsWith(text.slice(1)))
        .sort(([one], [other]) => Number(`/${other}` === text) - Number(`/${one}` === text))
    : [];
}

/** Runs a command that is about the page and not the room. False if the words are for the room. */
export function runPageCommand({ text, pasted, images }: Said, visit: Visit, places: Places): boolean {
  const [, name, argument] = (!pasted && !images && /^\/([a-z]+)(?:\s+(\S+))?$/.exec(text)) || [];
  if (name === "new" || name === "clear")
    visit.room.api.create(argument).then(
      (room) => location.assign(hrefOf(room)),
      (error) => visit.tell(messageOf(error)),
    );
  else if (name === "rooms" || name === "resume") places.rooms();
  else if (name === "timeline" && argument === undefined) places.timeline();
  else return false;
  return true;
}
