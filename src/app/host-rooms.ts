import { existsSync } from "node:fs";
import { JournalReader } from "../journal/index.ts";
import type { JournalEvent } from "../protocol/events.ts";
import type { RoomSource, StoredRoom } from "../surfaces/web/server/index.ts";
import { roomDir } from "./home.ts";
import type { openRoom, RoomOptions } from "./open-room.ts";
import { listRooms } from "./rooms.ts";

const LISTED_ROOMS = 100;

/** The rooms in a home, for a server. One that was read and is then opened is not read twice. */
export function roomsIn(
  home: string,
  open: (options: Pick<RoomOptions, "name" | "reader">) => ReturnType<typeof openRoom>,
): RoomSource {
  return {
    list: () => listRooms(home, { limit: LISTED_ROOMS }),
    create: (name) => open({ name }),
    find(name): StoredRoom | undefined {
      const reader = new JournalReader<JournalEvent>(roomDir(home, name));
      return existsSync(reader.path) ? { read: () => reader.readOn(), open: () => open({ name, reader }) } : undefined;
    },
  };
}
