import { existsSync } from "node:fs";
import { join } from "node:path";
import { type JournalReader, openJournal } from "../journal/index.ts";
import { type ServerConfig, secretsOf } from "../mcp/config.ts";
import { splitKeys } from "../models/keys.ts";
import type { Agent } from "../protocol/agent.ts";
import { UserError } from "../protocol/errors.ts";
import type { JournalEvent } from "../protocol/events.ts";
import type { Triage } from "../protocol/ports.ts";
import { DEFAULT_SETTINGS, type Settings } from "../protocol/settings.ts";
import type { Tool } from "../protocol/tool.ts";
import { createReception } from "../reception/index.ts";
import type { Ports } from "../runtime/ports.ts";
import { redact } from "../runtime/redact.ts";
import { Runtime } from "../runtime/runtime.ts";
import { replay } from "../state/evolve.ts";
import type { Room } from "../state/room.ts";
import { userHomeOf } from "../tools/files/bounds.ts";
import { realPath } from "../tools/files/place.ts";
import { Versions } from "../tools/files/versions.ts";
import { createTools } from "../tools/index.ts";
import { OutputStore } from "../tools/output/store.ts";
import { createRead } from "../tools/read.ts";
import { createSearch } from "../tools/search.ts";
import { createWorktrees } from "../worktrees/index.ts";
import { inspectAgentCall } from "./agent-calls.ts";
import { type AgentOptions, type AgentProgram, findAgent } from "./agents.ts";
import { createChanges, vetRepository } from "./changes.ts";
import { hideFromGit, newRoomName, roomDir } from "./home.ts";
import { type ModelOptions, roomModels } from "./room-models.ts";

export interface RoomOptions extends ModelOptions {
  home: string;
  /** Opens or resumes this room. Without it, a new one is made. */
  name?: string;
  /** Has read some of that room's journal already. */
  reader?: JournalReader<JournalEvent>;
  /** For a new room. One that exists keeps its own. */
  workspace: string;
  env: NodeJS.ProcessEnv;
  /** Who `main` is to be: an agent's name or command, or "posy". Without it, `main` stays who it was. */
  executor?: string;
  /** Agents, or commands that speak ACP, by name. These come before the presets. */
  agents?: Record<string, Agent | AgentProgram | string>;
  /** Given to the executors beside the built-in ones. One of the same name replaces a built-in. */
  tools?: Tool[];
  /** They start in the background, and end with the room. */
  mcpServers?: Record<string, ServerConfig>;
  /** An editor's MCP servers as it named them, for outside agents, which start their own. */
  editorServers?: AgentOptions["servers"];
  /** Added to the executors' system prompt. */
  instructions?: string;
  /** Folders outside the workspace that may be read without asking. */
  readable?: string[];
  /** Kept from the journal, the models and the surfaces, as the keys in `env` are. */
  secrets?: string[];
  /** Told to the user as the room opens. */
  news?: string[];
  triage: Triage;
  settings?: Partial<Settings>;
}

/** The one place where the concrete parts are wired together. `history` is the journal as it was found. */
export async function openRoom(options: RoomOptions): Promise<{ room: Room; history: JournalEvent[] }> {
  const { home, triage, catalog } = options;
  const name = options.name ?? newRoomName(options.workspace);
  const dir = roomDir(home, name);
  const { journal, events } = await openJournal<JournalEvent>(dir, options.reader);
  try {
    const state = replay(events);
    const workspace = state.opening?.workspace ?? options.workspace;
    if (!existsSync(workspace))
      throw new UserError(
        `The room "${name}" works in ${workspace}, which is gone. Put that folder back, or start a new room.`,
      );

    const news = [...(options.news ?? [])];
    const models = await roomModels(options, events, state, news);
    const { keys, rest: env } = splitKeys(options.env);
    const servers = Object.entries(options.mcpServers ?? {}).filter(([, { disabled }]) => !disabled);
    const programs = Object.values(options.agents ?? {}).filter(
      (agent) => typeof agent === "object" && "command" in agent,
    );
    const given = [...servers.map(([, server]) => server), ...programs];
    keys.push(...(options.secrets ?? []), ...given.flatMap((config) => secretsOf(config, options.env)));
    await hideFromGit(home);

    const versions = new Versions(join(dir, "versions"));
    const outputDir = join(dir, "output");
    const readable = await Promise.all([outputDir, ...(options.readable ?? [])].map((path) => realPath(path, ".")));
    const bounds = { readable, home: await realPath(home, "."), userHome: userHomeOf(env) };
    const store = new OutputStore(
      outputDir,
      keys.filter((key) => redact(key, keys) !== key),
    );
    const builtIn = createTools({ outputDir, env, versions, bounds, store });
    const tools = [...new Map([...builtIn, ...(options.tools ?? [])].map((tool) => [tool.spec.name, tool])).values()];
    const bash = builtIn.find(({ spec }) => spec.name === "bash");
    const ports: Ports = {
      ...{ journal, models, catalog, tools, triage, keys },
      agents: {
        find: (wanted) => agentNamed(wanted, options),
        inspect: (call, place) => inspectAgentCall(call, place, { bash, bounds }),
      },
      changes: createChanges(versions, env),
      reception: createReception([createRead(bounds), createSearch(bounds)]),
      worktrees: createWorktrees({ workspace, dir: join(dir, "worktrees"), room: name, env, vet: vetRepository }),
    };

    const around = { workspace, home, env, variables: { ...options.env }, store };
    const room =
      servers.length === 0
        ? new Runtime(name, state, ports)
        : new (await import("./served-room.ts")).ServedRoom(name, state, ports, Object.fromEntries(servers), around);
    room.open(
      {
        workspace,
        models: { executor: models.executor.name, reception: models.reception?.name },
        tools: tools.map(({ spec }) => spec),
        instructions: [`The system is ${process.platform}.`, options.instructions].filter(Boolean).join("\n\n"),
        settings: {
          // Leave to act is given anew at each opening, whatever the last one had.
          approve: DEFAULT_SETTINGS.approve,
          unattended: false,
          contextWindow: models.executor.contextWindow,
          ...(events.length === 0 && { language: /^zh/i.test(env.LC_ALL || env.LANG || "") ? "zh" : "en" }),
          ...Object.fromEntries(Object.entries(options.settings ?? {}).filter(([, value]) => value !== undefined)),
        },
      },
      news,
      options.executor,
    );
    return { room, history: events };
  } catch (error) {
    journal.close();
    throw error;
  }
}

function agentNamed(wanted: string, { agents = {}, env, editorServers: servers }: RoomOptions): Agent {
  const given = new Map(Object.entries(agents)).get(wanted);
  if (typeof given === "object" && "start" in given) return given;
  return findAgent(wanted, { env, servers, custom: given === undefined ? {} : { [wanted]: given } });
}
