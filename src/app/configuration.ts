import { realpathSync } from "node:fs";
import type { ModelChoice } from "../models/index.ts";
import { overlay } from "../project/layers.ts";
import type { FileSettings } from "../project/schema.ts";
import { readSettings, readTable } from "../project/store.ts";
import { readProject, type TrustRequest } from "../project/trust.ts";
import { UserError } from "../protocol/errors.ts";
import type { Settings } from "../protocol/settings.ts";
import { posyHome, roomDir } from "./home.ts";
import { findRoom, listRooms } from "./rooms.ts";

export interface Flags extends ModelChoice, Partial<Pick<Settings, "approve" | "mode" | "delivery" | "effort">> {
  room?: string;
  /** Resume the latest room of this folder. */
  continue?: boolean;
  /** Choose a room to resume. */
  resume?: boolean;
  guard?: "on" | "off";
  executor?: string;
}

/** Each defaults to this process's. */
export interface Surroundings {
  env?: NodeJS.ProcessEnv;
  home?: string;
  /** For a new room. One that exists keeps its own. */
  workspace?: string;
}

export interface Configuration extends Required<Surroundings> {
  /** The room to open, unless it is to be a new one with a name of Posy's choosing. */
  name?: string;
  /** That room exists. */
  resumes: boolean;
  /** The options, over the project's settings as far as they are trusted, over the user's. */
  settings: FileSettings;
  storedKeys: Record<string, string>;
  /** What the project's own settings ask for and have not been given. */
  untrusted?: TrustRequest;
  /** What is wrong, but is no reason not to start. */
  problems: string[];
}

/** Reads all that decides how a room opens. It starts nothing, and contacts nobody. */
export async function configure(flags: Flags, around: Surroundings = {}): Promise<Configuration> {
  const { env = process.env, home = posyHome(env), workspace: here = process.cwd() } = around;
  const name = flags.room ?? (flags.continue ? latestRoom(home, here) : undefined);
  if (name !== undefined) roomDir(home, name);
  const found = name === undefined ? undefined : findRoom(home, name);
  const workspace = found?.workspace ?? here;

  const user = overlay({}, await readSettings(home));
  const project = await readProject({ home, workspace, env }, user);
  const { model, receptionModel, decisionModel, baseUrl, contextWindow, approve, mode, delivery, effort, executor } =
    flags;
  const settings = overlay(overlay(user, project.settings), {
    ...{ model, receptionModel, decisionModel, baseUrl, contextWindow, approve, mode, delivery, effort, executor },
    api: flags.api as FileSettings["api"],
    guard: flags.guard && flags.guard === "on",
  });
  // The setting says who works in new rooms. One that exists keeps its own.
  if (found) settings.executor = executor;
  return {
    ...{ env, home, workspace, name, settings },
    resumes: found !== undefined,
    storedKeys: await readTable(home, "keys.json"),
    untrusted: project.trusted ? undefined : project.request,
    problems: project.problems,
  };
}

export function modelChoice({ settings, storedKeys }: Configuration): ModelChoice {
  const { model, receptionModel, decisionModel, baseUrl, api, contextWindow } = settings;
  return { model, receptionModel, decisionModel, baseUrl, api, contextWindow, storedKeys };
}

function latestRoom(home: string, folder: string): string {
  const [room] = listRooms(home, { workspace: realpathSync(folder), limit: 1 });
  if (!room) throw new UserError(`There is no room to continue in ${folder}. To see the others, run: posy rooms --all`);
  return room.name;
}
