import { printable } from "../../surfaces/printable.ts";
import { posyHome } from "../home.ts";
import { listRooms, type RoomSummary } from "../rooms.ts";

export function runRooms({ all, json }: { all?: boolean; json?: boolean }): void {
  const rooms = listRooms(posyHome(process.env), { workspace: all ? undefined : process.cwd() });
  if (json) console.log(JSON.stringify(rooms));
  else if (rooms.length > 0) console.log(printable(table(rooms, all)));
  else console.error(all ? "There are no rooms yet." : "This folder has no rooms. posy rooms --all lists the others.");
}

function table(rooms: RoomSummary[], withFolders = false): string {
  const width = rooms.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  return rooms
    .map(({ name, lastAt, workspace, title }) =>
      [name.padEnd(width), localTime(lastAt), ...(withFolders ? [workspace] : []), title].join("  "),
    )
    .join("\n");
}

function localTime(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
