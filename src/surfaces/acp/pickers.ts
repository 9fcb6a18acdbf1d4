import { RequestError, type SessionConfigOption } from "@agentclientprotocol/sdk";
import { MAIN } from "../../protocol/ids.ts";
import { APPROVE_LEVELS, EFFORTS, MODES } from "../../protocol/settings.ts";
import { SLASH_COMMANDS } from "../../protocol/slash.ts";
import type { Room } from "../../state/room.ts";
import { checked } from "./extensions.ts";

export interface ListedModel {
  name: string;
  description?: string;
}

/** Each is also a slash command, which lends it its help. An editor shows only the value, so that must say what it is. */
const PICKERS = {
  approve: { en: "Approve", zh: "批准", category: "mode", values: APPROVE_LEVELS },
  model: { en: "Model", zh: "模型", category: "model", values: [] },
  effort: { en: "Effort", zh: "推理强度", category: "thought_level", values: EFFORTS },
  mode: { en: "Remarks", zh: "插话", category: undefined, values: MODES },
} as const;
type Picker = keyof typeof PICKERS;

/** The room's settings as an editor's pickers. */
export class Pickers {
  readonly #room: Room;
  #models: ListedModel[] = [];

  constructor(room: Room, models: Promise<ListedModel[]>, onChange: (options: SessionConfigOption[]) => void) {
    this.#room = room;
    room.subscribe(({ type }) => {
      if (type === "configured" || type === "models-changed" || type === "assigned") onChange(this.options());
    });
    void models.then((listed) => {
      this.#models = listed;
      if (listed.length > 0) onChange(this.options());
    });
  }

  options(): SessionConfigOption[] {
    const { settings, opening, executors } = this.#room.snapshot().state;
    const model = opening?.models.executor ?? "";
    const models = this.#models.some(({ name }) => name === model) ? this.#models : [{ name: model }, ...this.#models];
    // An outside agent has a model of its own.
    const ids: Picker[] = executors.get(MAIN)?.agent ? ["approve", "mode"] : ["approve", "model", "effort", "mode"];
    return ids.map((id) => {
      const { category, values, [settings.language]: name } = PICKERS[id];
      return {
        ...{ type: "select", id, name, category },
        description: SLASH_COMMANDS[id][settings.language],
        currentValue: id === "model" ? model : settings[id],
        options:
          id === "model"
            ? models.map((listed) => ({ value: listed.name, ...listed }))
            : values.map((value) => ({ value, name: `${name}: ${value}` })),
      };
    });
  }

  async pick(id: string, value: unknown): Promise<void> {
    if (!Object.hasOwn(PICKERS, id))
      throw RequestError.invalidParams(undefined, `configId must be one of ${Object.keys(PICKERS).join(", ")}`);
    const command = checked(id === "model" ? { type: "model", name: value } : { type: "configure", [id]: value });
    await new Promise<void>((resolve) => {
      // The room announces how a switch of model went, and the thread shows that.
      const awaited = id === "model" ? "announced" : "configured";
      const unsubscribe = this.#room.subscribe(({ type }) => {
        if (type === awaited || type === "error") resolve(unsubscribe());
      });
      this.#room.send(command);
    });
  }
}
