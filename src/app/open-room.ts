import { existsSync } from "node:fs";
import { join } from "node:path";
import { openJournal } from "../journal/index.ts";
import { splitKeys } from "../models/keys.ts";
import type { Agent } from "../protocol/agent.ts";
import { UserError } from "../protocol/errors.ts";
import type { JournalEvent } from "../protocol/events.ts";
import type { Triage } from "../protocol/ports.ts";
import { DEFAULT_SETTINGS, type Settings } from "../protocol/settings.ts";
import type { Tool } from "../protocol/tool.ts";
import { createReception } from "../reception/index.ts";
import type { Ports } from "../runtime/ports.ts";
import { Runtime } from "../runtime/runtime.ts";
import { replay } from "../state/evolve.ts";
import type { Room } from "../state/room.ts";
import { Versions } from "../tools/files/versions.ts";
import { createTools } from "../tools/index.ts";
import { createWorktrees } from "../worktrees/index.ts";
import { inspectAgentCall } from "./agent-calls.ts";
import { findAgent } from "./agents.ts";
import { createChanges } from "./changes.ts";
import { newRoomName, roomDir } from "./home.ts";

const RECEPTION_TOOLS = ["read", "search"];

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

export interface RoomOptions {
  home: string;
  /** Opens or resumes this room. Without it, a new one is made. */
  name?: string;
  /** For a new room. One that exists keeps its own. */
  workspace: string;
  env: NodeJS.ProcessEnv;
  /** Without them, only outside agents can work, and questions go to those. */
  models?: Ports["models"];
  /** Who `main` is to be: an agent's name or command, or "posy". Without it, `main` stays who it was. */
  executor?: string;
  /** Agents, or commands that speak ACP, by name. These come before the presets. */
  agents?: Record<string, Agent | string>;
  /** Given to the executors beside the built-in ones. One of the same name replaces a built-in. */
  tools?: Tool[];
  triage: Triage;
  settings?: Partial<Settings>;
}

/** The one place where the concrete parts are wired together. `history` is the journal as it was found. */
export async function openRoom(options: RoomOptions): Promise<{ room: Room; history: JournalEvent[] }> {
  const { models = { executor: NO_MODEL }, triage } = options;
  const name = options.name ?? newRoomName(options.workspace);
  const dir = roomDir(options.home, name);
  const { journal, events } = await openJournal<JournalEvent>(dir);
  try {
    const state = replay(events);
    const workspace = state.opening?.workspace ?? options.workspace;
    if (!existsSync(workspace))
      throw new UserError(
        `The room "${name}" works in ${workspace}, which is gone. Put that folder back, or start a new room.`,
      );

    const { keys, rest: env } = splitKeys(options.env);
    const versions = new Versions(join(dir, "versions"));
    const changes = createChanges(versions, env);
    const outputDir = join(dir, "output");
    const builtIn = createTools({ outputDir, env, versions });
    const tools = [...new Map([...builtIn, ...(options.tools ?? [])].map((tool) => [tool.spec.name, tool])).values()];
    const bash = builtIn.find(({ spec }) => spec.name === "bash");
    const agents: Ports["agents"] = {
      find(wanted) {
        const given = new Map(Object.entries(options.agents ?? {})).get(wanted);
        if (typeof given === "object") return given;
        return findAgent(wanted, { env: options.env, custom: given === undefined ? {} : { [wanted]: given } });
      },
      inspect: (call, place) => inspectAgentCall(call, place, { bash, outputDir }),
    };
    const reception = createReception(builtIn.filter(({ spec }) => RECEPTION_TOOLS.includes(spec.name)));
    const worktrees = createWorktrees({ workspace, dir: join(dir, "worktrees"), room: name, env });

    const room = new Runtime(name, state, {
      journal,
      models,
      tools,
      agents,
      changes,
      triage,
      reception,
      worktrees,
      keys,
    });
    room.open(
      {
        workspace,
        models: { executor: models.executor.name, reception: models.reception?.name },
        tools: tools.map(({ spec }) => spec),
        instructions: `The system is ${process.platform}.`,
        settings: {
          // Leave to act is given anew at each opening, whatever the last one had.
          approve: DEFAULT_SETTINGS.approve,
          unattended: false,
          contextWindow: models.executor.contextWindow,
          ...(events.length === 0 && { language: /^zh/i.test(env.LC_ALL || env.LANG || "") ? "zh" : "en" }),
          ...Object.fromEntries(Object.entries(options.settings ?? {}).filter(([, value]) => value !== undefined)),
        },
      },
      [],
      options.executor,
    );
    return { room, history: events };
  } catch (error) {
    journal.close();
    throw error;
  }
}
