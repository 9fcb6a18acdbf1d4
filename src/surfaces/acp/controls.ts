import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { RoomEvent } from "../../protocol/events.ts";
import { MAIN } from "../../protocol/ids.ts";
import { SLASH_COMMANDS } from "../../protocol/slash.ts";
import { headline } from "../../protocol/text.ts";
import type { RoomState } from "../../state/room-state.ts";

const TITLE_CHARACTERS = 80;

/** Skills are listed too, since an editor may refuse to send a command that it was not told of. */
export function commandsOf({ settings }: RoomState, skills: { name: string; description: string }[]): SessionUpdate {
  const own = Object.entries(SLASH_COMMANDS).map(([name, form]) => ({
    name,
    description: form[settings.language],
    // An editor may refuse to send a command that has a hint and no argument.
    input: form.args === "" || form.args.startsWith("[") ? undefined : { hint: form.args },
  }));
  const more = skills.flatMap(({ name, description }) =>
    Object.hasOwn(SLASH_COMMANDS, name) ? [] : { name, description },
  );
  return { sessionUpdate: "available_commands_update", availableCommands: [...own, ...more] };
}

/** What an editor shows around the thread: its title, and how full the context is. */
export function factsIn(event: RoomEvent, state: RoomState): SessionUpdate[] {
  const { executors, settings, usage } = state;
  const main = executors.get(MAIN);
  if (event.type === "turn-started" && event.turn === "t1")
    return [{ sessionUpdate: "session_info_update", title: headline(event.task, TITLE_CHARACTERS) }];
  if ((event.type !== "responded" && event.type !== "compacted") || event.executor !== MAIN || main?.agent) return [];
  return [
    {
      sessionUpdate: "usage_update",
      used: main?.contextTokens ?? 0,
      size: settings.contextWindow,
      cost: { amount: usage.executor.cost + usage.reception.cost, currency: "USD" },
    },
  ];
}
