import type { SessionConfigOption, SessionUpdate } from "@agentclientprotocol/sdk";
import type { RoomEvent } from "../../protocol/events.ts";
import { MAIN } from "../../protocol/ids.ts";
import { APPROVE_LEVELS, EFFORTS, MODES } from "../../protocol/settings.ts";
import { SLASH_COMMANDS } from "../../protocol/slash.ts";
import { headline } from "../../protocol/text.ts";
import type { RoomState } from "../../state/room-state.ts";

const TITLE_CHARACTERS = 80;

/** The settings that an editor shows as pickers. */
export const PICKERS = {
  approve: { en: "Goes ahead unasked", zh: "无需批准", values: APPROVE_LEVELS, category: "mode" },
  effort: { en: "Effort", zh: "推理强度", values: EFFORTS, category: "thought_level" },
  mode: { en: "Remarks while working", zh: "插话", values: MODES, category: undefined },
} as const;

export function pickersOf({ settings }: RoomState): SessionConfigOption[] {
  return (Object.keys(PICKERS) as (keyof typeof PICKERS)[]).map((id) => ({
    type: "select",
    id,
    name: PICKERS[id][settings.language],
    description: SLASH_COMMANDS[id][settings.language],
    category: PICKERS[id].category,
    currentValue: settings[id],
    options: PICKERS[id].values.map((value) => ({ value, name: value })),
  }));
}

export function commandsOf({ settings }: RoomState): SessionUpdate {
  return {
    sessionUpdate: "available_commands_update",
    availableCommands: Object.entries(SLASH_COMMANDS).map(([name, form]) => ({
      name,
      description: form[settings.language],
      // An editor may refuse to send a command that has a hint and no argument.
      input: form.args === "" || form.args.startsWith("[") ? undefined : { hint: form.args },
    })),
  };
}

/** What an editor shows around the thread: its title, the pickers, and how full the context is. */
export function factsIn(event: RoomEvent, state: RoomState): SessionUpdate[] {
  const { executors, settings, usage } = state;
  if (event.type === "turn-started" && event.turn === "t1")
    return [{ sessionUpdate: "session_info_update", title: headline(event.task, TITLE_CHARACTERS) }];
  if (event.type === "configured") return [{ sessionUpdate: "config_option_update", configOptions: pickersOf(state) }];
  if ((event.type !== "responded" && event.type !== "compacted") || event.executor !== MAIN) return [];
  return [
    {
      sessionUpdate: "usage_update",
      used: executors.get(MAIN)?.contextTokens ?? 0,
      size: settings.contextWindow,
      cost: { amount: usage.executor.cost + usage.reception.cost, currency: "USD" },
    },
  ];
}
