import { readSettings, saveSettings } from "../../project/store.ts";
import { ROLES } from "../../protocol/settings.ts";
import type { Ui } from "../../surfaces/tui/index.ts";
import { usableModels } from "../first-run.ts";
import type { Session } from "../session.ts";
import { APP_WORDS } from "./words.ts";

/** `/model`: a role, then its model, then whether new rooms get it too. */
export async function pickModel(ui: Ui, { room, configuration }: Session): Promise<void> {
  const words = APP_WORDS[ui.language].model;
  const now = room.snapshot().state.opening?.models;
  const role = await ui.pick(
    { title: words.whose, detail: [words.others] },
    ROLES.map((value) => ({ value, label: words[value], description: now?.[value] })),
  );
  const models = role && (await ui.wait(words.listing, (signal) => usableModels(configuration, signal)));
  if (!role || !models) return;

  const name =
    models.length === 0
      ? await ui.ask({ title: words.name, initial: now?.[role] })
      : await ui.pick(
          { title: words[role] },
          models.map(({ name: value, description }) => ({
            value,
            label: value,
            description,
            current: value === now?.[role],
          })),
        );
  if (!name) return;

  // A name means nothing to new rooms if they will use another server.
  const couldLast = (await readSettings(configuration.home)).baseUrl === configuration.settings.baseUrl;
  const lasts =
    couldLast &&
    (await ui.pick({ title: name }, [
      { value: false, label: words.thisRoom },
      { value: true, label: words.newRoomsToo },
    ]));
  if (lasts === undefined) return;
  room.send({ type: "model", role, name });
  if (lasts) await saveSettings(configuration.home, role === "executor" ? { model: name } : { receptionModel: name });
}
