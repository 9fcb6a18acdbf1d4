import { resolve } from "node:path";
import * as z from "zod/mini";
import { configure, type Flags } from "../app/configuration.ts";
import { realFolder } from "../app/folder.ts";
import { posyHome } from "../app/home.ts";
import { modelsOf, openSession, type SessionOptions } from "../app/session.ts";
import { userTriage } from "../app/triage.ts";
import { settingsSchema } from "../project/schema.ts";
import { flag } from "../protocol/commands.ts";
import { UserError } from "../protocol/errors.ts";
import { fields } from "../protocol/fields.ts";
import { callback, check, hasMethod, words } from "./check.ts";
import { handleOf } from "./handle.ts";
import { Line } from "./line.ts";
import { guarded } from "./model.ts";
import type { Model, RoomOptions } from "./options.ts";
import type { Room } from "./room.ts";

/** What the journal calls an executor that was given as an object. */
const OWN_AGENT = "custom";

const ownModel = z.object({ name: words, contextWindow: z.int().check(z.minimum(1)), complete: callback });
const model = z.optional(z.union([words, ownModel], "must be a name, or {name, contextWindow, complete()}"));
const agent = z.union([words, z.object({ start: callback })], "must be a name, a command, or {start()}");
const tool = z.custom(
  (value) => hasMethod(value, "inspect") && typeof Object(value).spec?.name === "string",
  "must be a tool. Make it with defineTool",
);
const { baseUrl, api, contextWindow, approve, mode, delivery, guard, effort, mcpServers } = settingsSchema.shape;

const optionsSchema = fields({
  name: z.optional(words),
  workspace: z.optional(words),
  home: z.optional(words),
  env: z.optional(z.custom((value) => Object(value) === value, "must be an object")),
  bare: flag,
  instructions: z.optional(z.string()),
  model,
  receptionModel: model,
  tools: z.optional(z.array(tool)),
  executor: z.optional(agent),
  agents: z.optional(z.record(words, agent)),
  onApproval: z.optional(callback),
  onWarning: z.optional(callback),
  ...{ baseUrl, api, contextWindow, approve, mode, delivery, guard, effort, mcpServers },
} satisfies Record<keyof RoomOptions, unknown>);

/** Opens a room, or resumes the one that `name` names. Close it when you are done. */
export async function openRoom(options: RoomOptions = {}): Promise<Room> {
  check("openRoom: options", optionsSchema, options);
  const {
    name,
    bare,
    instructions,
    tools,
    mcpServers,
    executor,
    onApproval,
    onWarning = process.emitWarning,
  } = options;
  const repeated = tools?.map(({ spec }) => spec.name).find((one, index, all) => all.indexOf(one) < index);
  if (repeated) throw new UserError(`openRoom: options.tools: two tools are named ${repeated}.`);

  const env = { ...(options.env ?? process.env) };
  const home = options.home === undefined ? posyHome(env) : resolve(options.home);
  const around = { name, env, home, workspace: realFolder(options.workspace ?? ".") };
  const warn = (message: string): void => onWarning(new Error(message));
  const triage = userTriage(home, warn);
  const flags = flagsOf(options);
  const [models] = await Promise.all([ownModels(options, flags, around), triage.load()]);

  const agents = typeof executor === "object" ? { ...options.agents, [OWN_AGENT]: executor } : options.agents;
  const { room, history } = await openSession(flags, {
    ...around,
    bare,
    instructions,
    triage,
    warn,
    models,
    tools,
    mcpServers,
    agents,
  });
  return handleOf(room, new Line(room, onWarning, onApproval), history);
}

function flagsOf(options: RoomOptions): Flags {
  const { name: room, baseUrl, api, contextWindow, approve, mode, delivery, effort, guard, executor } = options;
  const nameOf = (model?: string | Model): string | undefined => (typeof model === "string" ? model : undefined);
  return {
    ...{ room, baseUrl, api, contextWindow, approve, mode, delivery, effort },
    model: nameOf(options.model),
    receptionModel: nameOf(options.receptionModel),
    guard: guard === undefined ? undefined : guard ? "on" : "off",
    executor: typeof executor === "object" ? OWN_AGENT : executor,
  };
}

/** Undefined when both go by name, which leaves them to the settings and to `/model`. */
async function ownModels(
  { model, receptionModel }: RoomOptions,
  flags: Flags,
  around: SessionOptions,
): Promise<SessionOptions["models"]> {
  const [executor, reception] = [model, receptionModel].map((one) =>
    typeof one === "object" ? guarded(one) : undefined,
  );
  if (executor && flags.receptionModel === undefined) return { executor, reception: reception ?? executor };
  if (!executor && !reception) return undefined;
  const named = await modelsOf(await configure({ ...flags, model: flags.model ?? flags.receptionModel }, around));
  const works = executor ?? named?.executor ?? reception;
  return works && { executor: works, reception: reception ?? named?.reception };
}
