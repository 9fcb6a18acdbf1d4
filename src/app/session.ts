import { constants } from "node:os";
import { readJournal } from "../journal/index.ts";
import { chooseModels, KEY_VARIABLES, type Models, modelNamed } from "../models/index.ts";
import type { Skill } from "../project/skills.ts";
import { BUILT_IN } from "../protocol/agent.ts";
import { UserError } from "../protocol/errors.ts";
import type { JournalEvent } from "../protocol/events.ts";
import { MAIN } from "../protocol/ids.ts";
import { ROLES, type Settings } from "../protocol/settings.ts";
import { replay } from "../state/evolve.ts";
import type { Room } from "../state/room.ts";
import { printable } from "../surfaces/printable.ts";
import type { LoadableTriage } from "../triage/index.ts";
import { type Configuration, configure, type Flags, modelChoice } from "./configuration.ts";
import { type Furnishing, furnish } from "./furnish.ts";
import { roomDir } from "./home.ts";
import { openRoom, type RoomOptions } from "./open-room.ts";
import { userTriage } from "./triage.ts";

export type { Flags } from "./configuration.ts";

export interface Session {
  room: Room;
  history: JournalEvent[];
  /** Not yet loaded: each surface chooses whether to wait for that. */
  triage: LoadableTriage;
  configuration: Configuration;
  skills: Skill[];
}

/** Whatever is left out comes from the options, the settings and this process. Given `models` are fixed. */
export interface SessionOptions extends Partial<RoomOptions> {
  /** Rooms in one process can share one. */
  triage?: LoadableTriage;
  /** For the practice room: none of the user's or the project's instructions, skills, servers or agents. */
  bare?: boolean;
  /** By default, standard error. */
  warn?(message: string): void;
}

export const HOW_TO_ADD_A_MODEL = `No model is set up. Run posy in a terminal to set one up, or set a provider's key (${KEY_VARIABLES.slice(0, 4).join(", ")}, …), or name a server of your own: --base-url http://localhost:8080/v1 --model NAME`;

export function warn(message: string): void {
  process.stderr.write(`posy: ${printable(message)}\n`);
}

/** Undefined when no model is set up. */
export function modelsOf(configuration: Configuration): Promise<Models | undefined> {
  return chooseModels(modelChoice(configuration), configuration.env);
}

export async function requireModels(flags: Flags): Promise<Models> {
  return (await modelsOf(await configure(flags))) ?? noModel();
}

/** Whether the built-in executor is to do the work. An outside agent brings a model of its own. */
export function needsModel({ home, name, resumes, settings }: Configuration): boolean {
  if (settings.executor !== undefined) return settings.executor === BUILT_IN;
  if (!resumes || name === undefined) return true;
  return replay(readJournal<JournalEvent>(roomDir(home, name))).executors.get(MAIN)?.agent === undefined;
}

/** Opens a room as the options and the settings say. It touches nothing of the process's, and the caller closes it. */
export async function openSession(flags: Flags, options: SessionOptions = {}): Promise<Session> {
  const configuration = await configure(
    { ...flags, room: options.name ?? flags.room, executor: options.executor ?? flags.executor },
    options,
  );
  const { home, name, workspace, env, storedKeys } = configuration;
  const models = options.models ?? (await modelsOf(configuration));
  if (!models && needsModel(configuration)) noModel();
  const { skills = [], ...given }: Partial<Furnishing> = options.bare ? {} : await furnish(configuration);
  const triage = options.triage ?? userTriage(home, options.warn ?? warn);
  const choice = modelChoice(configuration);
  // An editor expects its servers to run in the workspace, and has its own way of trusting that.
  const passed = Object.entries(options.mcpServers ?? {}).map(([id, server]) => [id, { cwd: ".", ...server }]);

  const { room, history } = await openRoom({
    catalog: options.models
      ? undefined
      : { server: choice.baseUrl, find: (role, model) => modelNamed(role, model, choice, env) },
    named: ROLES.filter((role) => (role === "executor" ? flags.model : flags.receptionModel) !== undefined),
    ...options,
    ...{ home, name, workspace, env, triage, models },
    executor: options.executor ?? given.executor,
    agents: { ...given.agents, ...options.agents },
    mcpServers: { ...given.mcpServers, ...Object.fromEntries(passed) },
    instructions: [given.instructions, options.instructions].filter(Boolean).join("\n\n"),
    readable: [...(given.readable ?? []), ...(options.readable ?? [])],
    secrets: [...Object.values(storedKeys).map((key) => key.trim()), ...(options.secrets ?? [])],
    news: [...(given.news ?? []), ...(options.news ?? [])],
    settings: { ...roomSettings(configuration), ...options.settings },
  });
  return { room, history, triage, configuration, skills };
}

/** Opens a room for this process, lends it to a surface, and closes it however the process comes to end. */
export async function withRoom<Result>(
  flags: Flags,
  options: SessionOptions,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = await openSession(flags, options);
  const exitAfterClosing = (signal: keyof typeof constants.signals): void => {
    void session.room.close().then(() => process.exit(128 + constants.signals[signal]));
  };
  const onBrokenPipe = (): void => exitAfterClosing("SIGPIPE");
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const signal of signals) process.once(signal, exitAfterClosing);
  process.stdout.on("error", onBrokenPipe);

  try {
    return await use(session);
  } finally {
    await session.room.close();
    for (const signal of signals) process.off(signal, exitAfterClosing);
    process.stdout.off("error", onBrokenPipe);
    // What is written after the room has closed may still meet a closed pipe.
    process.stdout.off("error", ignore).on("error", ignore);
  }
}

function ignore(): void {}

function noModel(): never {
  throw new UserError(`${HOW_TO_ADD_A_MODEL}\nTo try Posy without one, run: posy demo`);
}

function roomSettings({ settings }: Configuration): Partial<Settings> {
  const { approve, mode, delivery, guard, effort, language = "auto" } = settings;
  const speech = language === "auto" ? { languageFixed: false } : { language, languageFixed: true };
  return { approve, mode, delivery, guard, effort, ...speech };
}
