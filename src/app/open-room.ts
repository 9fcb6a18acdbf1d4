import { existsSync } from "node:fs";
import { join } from "node:path";
import { openJournal } from "../journal/index.ts";
import { splitKeys } from "../models/keys.ts";
import { UserError } from "../protocol/errors.ts";
import type { JournalEvent } from "../protocol/events.ts";
import type { Triage } from "../protocol/ports.ts";
import { DEFAULT_SETTINGS, type Settings } from "../protocol/settings.ts";
import { createReception } from "../reception/index.ts";
import type { Ports } from "../runtime/ports.ts";
import { Runtime } from "../runtime/runtime.ts";
import { replay } from "../state/evolve.ts";
import type { Room } from "../state/room.ts";
import { Versions } from "../tools/files/versions.ts";
import { createTools } from "../tools/index.ts";
import { createWorktrees } from "../worktrees/index.ts";
import { createChanges } from "./changes.ts";
import { newRoomName, roomDir } from "./home.ts";

const RECEPTION_TOOLS = ["read", "search"];

export interface RoomOptions {
  home: string;
  /** Opens or resumes this room. Without it, a new one is made. */
  name?: string;
  /** For a new room. One that exists keeps its own. */
  workspace: string;
  env: NodeJS.ProcessEnv;
  models: Ports["models"];
  triage: Triage;
  settings?: Partial<Settings>;
}

/** The one place where the concrete parts are wired together. `history` is the journal as it was found. */
export async function openRoom(options: RoomOptions): Promise<{ room: Room; history: JournalEvent[] }> {
  const { models, triage } = options;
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
    const tools = createTools({ outputDir: join(dir, "output"), env, versions });
    const reception = createReception(tools.filter(({ spec }) => RECEPTION_TOOLS.includes(spec.name)));
    const worktrees = createWorktrees({ workspace, dir: join(dir, "worktrees"), room: name, env });

    const room = new Runtime(name, state, { journal, models, tools, changes, triage, reception, worktrees, keys });
    room.open({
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
    });
    return { room, history: events };
  } catch (error) {
    journal.close();
    throw error;
  }
}
