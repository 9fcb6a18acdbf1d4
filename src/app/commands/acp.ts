import { existsSync, realpathSync } from "node:fs";
import { constants, homedir } from "node:os";
import type { McpServer } from "@agentclientprotocol/sdk";
import manifest from "../../../package.json" with { type: "json" };
import { readJournal } from "../../journal/index.ts";
import type { McpServerSettings } from "../../project/schema.ts";
import { UserError } from "../../protocol/errors.ts";
import { type Rooms, serveAcp } from "../../surfaces/acp/index.ts";
import { usableModels } from "../first-run.ts";
import { realFolder } from "../folder.ts";
import { posyHome, roomDir } from "../home.ts";
import { findRoom, listRooms } from "../rooms.ts";
import { type Flags, openSession, warn } from "../session.ts";
import { userTriage } from "../triage.ts";

export async function runAcp(flags: Flags, detached: boolean): Promise<void> {
  if (flags.room !== undefined || flags.continue)
    throw new UserError(
      "With posy acp the editor picks the room: each of its threads is one. Leave out --room and --continue.",
    );
  const home = posyHome(process.env);
  const triage = userTriage(home, warn);
  // Started now so that it is ready for the first session, which is also where a failure is reported.
  triage.load().catch(() => {});

  const rooms: Rooms = {
    exists: (name) => findRoom(home, name) !== undefined,
    open: async ({ name, workspace, servers }) => {
      await triage.load();
      const mcpServers = Object.fromEntries(servers.map((server) => [server.name, settingsOf(server)]));
      const place = name ? workspace : placeFor(workspace);
      const session = await openSession(flags, { name, workspace: place, triage, mcpServers, editorServers: servers });
      return { ...session, models: usableModels(session.configuration).catch(() => []) };
    },
    history: (name) => readJournal(roomDir(home, name)),
    list: (cwd) =>
      listRooms(home, { workspace: cwd && existsSync(cwd) ? realpathSync(cwd) : cwd }).map((room) => ({
        sessionId: room.name,
        cwd: room.workspace,
        title: room.title,
        updatedAt: new Date(room.lastAt).toISOString(),
      })),
  };

  const ending = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.once(signal, () => {
      process.exitCode = 128 + constants.signals[signal];
      ending.abort();
    });
  process.stdout.on("error", () => ending.abort());
  await serveAcp(rooms, process.stdin, process.stdout, { version: manifest.version, detached, signal: ending.signal });
}

/** A client at the other end of ssh names a folder of its own machine. The one that its command changed to stands in. */
function placeFor(cwd: string): string {
  if (existsSync(cwd) || !process.env.SSH_CONNECTION) return realFolder(cwd);
  if (process.cwd() !== realFolder(homedir())) return process.cwd();
  throw new UserError(`There is no folder ${cwd} on this machine. Name one: ssh HOST 'cd FOLDER && posy acp'`);
}

function settingsOf(server: McpServer): McpServerSettings {
  const table = (pairs: { name: string; value: string }[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  return "url" in server
    ? { type: server.type, url: server.url, headers: table(server.headers) }
    : { command: server.command, args: server.args, env: table(server.env) };
}
