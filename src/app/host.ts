import { fileURLToPath } from "node:url";
import { readJournal } from "../journal/index.ts";
import type { JournalEvent } from "../protocol/events.ts";
import type { Room } from "../state/room.ts";
import { House, newToken, type ServerOptions, startServer } from "../surfaces/web/server/index.ts";
import type { Link } from "../surfaces/web/wire.ts";
import { roomDir } from "./home.ts";
import { announceHost, keepNoticeToken, readNoticeToken } from "./host-files.ts";

export interface Hosting {
  link: Link;
  close(): Promise<void>;
}

type Where = Pick<ServerOptions, "port" | "host" | "allowedHosts">;

/** Serves the house's rooms. `room` is the only one that it will ever hold. */
export async function host(home: string, house: House, where: Where, room?: string): Promise<Hosting> {
  const noticeToken = readNoticeToken(home) ?? keepNoticeToken(home, newToken("notice"));
  const pages = fileURLToPath(new URL("pages", import.meta.url));
  const server = await startServer({ ...where, house, pages, noticeToken });
  const withdraw = announceHost(home, server.origin, room);
  return {
    link: { origin: server.origin, token: server.token },
    close(): Promise<void> {
      withdraw();
      return server.close();
    },
  };
}

/** Serves a room that this process has open. Closing the server leaves the room open. */
export async function share(home: string, room: Room, port?: number): Promise<Hosting> {
  const house = new House();
  // Read and subscribed to in one tick, so that no event falls between the two.
  house.host(room, readJournal<JournalEvent>(roomDir(home, room.name)));
  return host(home, house, { port }, room.name).catch(async (error) => {
    await house.close();
    throw error;
  });
}
