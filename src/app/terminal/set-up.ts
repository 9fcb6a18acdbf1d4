import { saveSettings } from "../../project/store.ts";
import { UserError } from "../../protocol/errors.ts";
import type { Ui } from "../../surfaces/tui/index.ts";
import { installedAgents } from "../agents.ts";
import type { Configuration } from "../configuration.ts";
import {
  checkSetup,
  KEY_SOURCES,
  KeyWanted,
  listServerModels,
  recognise,
  type Setup,
  saveSetup,
} from "../first-run.ts";
import { APP_WORDS } from "./words.ts";

/** Resolves with true once there is a way to do work, and with false to go back to the list. */
type Way = () => Promise<boolean>;

/** Leads to a model that has answered, and saves it. False if the user backs out. */
export async function setUpModel(ui: Ui, configuration: Configuration, { firstRun = false } = {}): Promise<boolean> {
  const { home, env } = configuration;
  const words = APP_WORDS[ui.language].setUp;

  const finish = async (setup: Setup | undefined): Promise<boolean> => {
    const model = setup && (await ui.wait(words.checking, (signal) => checkSetup(setup, env, signal)));
    if (!setup || !model) return false;
    await saveSetup(home, setup);
    await saveSettings(home, { executor: undefined });
    ui.print(words.ready(model));
    return true;
  };
  const take = async (text: string | undefined): Promise<boolean> => {
    if (text === undefined) return false;
    const pasted = recognise(text);
    if (!pasted) throw new UserError(words.neither);
    if (pasted.kind === "server") return finish(await chooseFromServer(ui, pasted.baseUrl, env));
    const provider =
      pasted.provider?.id ??
      (await ui.pick(
        { title: words.whoseKey },
        KEY_SOURCES.map(({ id, label, url }) => ({ value: id, label, description: url })),
      ));
    return finish(provider === undefined ? undefined : { provider, key: pasted.key });
  };
  const useAgent = async (executor: string): Promise<boolean> => {
    await saveSettings(home, { executor });
    return true;
  };

  const agents = installedAgents(env);
  const ways: { value: Way | "practice"; label: string; description: string }[] = [
    {
      ...words.key,
      value: async () => take(await ui.ask({ title: words.pasteKey, detail: [words.keyKept], secret: true })),
    },
    { ...words.server, value: async () => take(await ui.ask({ title: words.address, detail: words.addresses })) },
    ...agents
      .filter(({ needs }) => !needs)
      .map(({ name, title }) => ({ ...words.agent(title), value: () => useAgent(name) })),
    ...(firstRun ? [{ ...words.practice, value: "practice" as const }] : []),
  ];
  const detail = agents.flatMap(({ title, needs }) => (needs ? [words.needs(title, needs)] : []));

  for (let trouble: string | undefined, wary = firstRun && ui.isDrafting; ; wary = false) {
    const heading = { title: firstRun ? words.firstTitle : words.title, detail, trouble, wary };
    const way = await ui.pick({ ...heading, pasted: (text) => () => take(text) }, ways);
    if (way === undefined || way === "practice") return false;
    trouble = undefined;
    try {
      if (await way()) return true;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      trouble = error.message;
    }
  }
}

async function chooseFromServer(
  ui: Ui,
  address: string,
  env: NodeJS.ProcessEnv,
  key?: string,
): Promise<Setup | undefined> {
  const words = APP_WORDS[ui.language].setUp;
  const served = await ui
    .wait(words.asking(address), (signal) => listServerModels({ baseUrl: address, key }, env, signal))
    .catch((error) => (error instanceof KeyWanted ? error : Promise.reject(error)));
  if (served instanceof KeyWanted) {
    const given = await ui.ask({ title: words.serverKey, trouble: key && served.message, secret: true });
    return given ? chooseFromServer(ui, address, env, given) : undefined;
  }
  if (!served) return undefined;

  const { baseUrl, models } = served;
  const model =
    models.length === 0
      ? await ui.ask({ title: APP_WORDS[ui.language].model.name })
      : models.length === 1
        ? models[0]?.name
        : await ui.pick(
            { title: words.whichModel },
            models.map(({ name }) => ({ value: name, label: name })),
          );
  const contextWindow = models.find(({ name }) => name === model)?.contextWindow;
  return model ? { baseUrl, key, model, contextWindow } : undefined;
}
