import { messageOf } from "../protocol/errors.ts";
import type { JournalEvent } from "../protocol/events.ts";
import { DEFAULT_SETTINGS, ROLES, type Role } from "../protocol/settings.ts";
import type { Ports } from "../runtime/ports.ts";
import type { RoomState } from "../state/room-state.ts";

const NO_MODEL: Ports["models"]["executor"] = {
  name: "none",
  contextWindow: DEFAULT_SETTINGS.contextWindow,
  complete: async () => ({
    ok: false,
    failure: {
      kind: "fatal",
      message: "Posy's own executor has no model. Choose one with /model, or an agent with /hire.",
    },
  }),
};

export interface ModelOptions {
  /** Without them, only outside agents can work, and questions go to those. */
  models?: Ports["models"];
  /** Without it, the models are fixed. */
  catalog?: Ports["catalog"];
  /** The roles whose model was named for this opening, which counts for more than an earlier `/model`. */
  named?: Role[];
}

/** The given models, but for those that the user switched to in this room and had when it last closed. */
export async function roomModels(
  { models: given = { executor: NO_MODEL }, catalog, named = [] }: ModelOptions,
  events: JournalEvent[],
  { opening }: RoomState,
  news: string[],
): Promise<Ports["models"]> {
  const models = { ...given };
  const switches = events.filter((event) => event.type === "models-changed");
  for (const role of ROLES.filter((each) => !named.includes(each))) {
    const last = switches.findLast((event) => event.role === role);
    const name = last?.models[role];
    if (!catalog || !name || last?.server !== catalog.server || name !== opening?.models[role]) continue;
    try {
      models[role] = await catalog.find(role, name);
    } catch (error) {
      news.push(`${messageOf(error)} This room had ${name}, and goes on with ${given[role]?.name ?? "none"}.`);
    }
  }
  return models;
}
