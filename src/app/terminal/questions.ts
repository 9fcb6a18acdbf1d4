import { type TrustRequest, trust } from "../../project/trust.ts";
import type { Room } from "../../state/room.ts";
import type { Ui } from "../../surfaces/tui/index.ts";
import { shortPath } from "../../surfaces/tui/text.ts";
import type { Configuration } from "../configuration.ts";
import { listRooms } from "../rooms.ts";
import { APP_WORDS } from "./words.ts";

const LISTED_ROOMS = 200;
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** True if the user trusts the project's settings. The list opens on no. */
export async function askTrust(ui: Ui, home: string, request: TrustRequest): Promise<boolean> {
  const words = APP_WORDS[ui.language].trust;
  const title = (request.changed ? words.changed : words.title)(shortPath(request.folder));
  const yes = await ui.pick({ title, detail: [words.why, "", ...request.asks], wary: true }, [
    { value: false, label: words.no },
    { value: true, label: words.yes },
  ]);
  if (yes) await trust(home, request);
  return yes === true;
}

/** This folder's rooms come first. */
export async function pickRoom(ui: Ui, { home, workspace }: Configuration, open?: string): Promise<string | undefined> {
  const words = APP_WORDS[ui.language];
  const rooms = listRooms(home, { limit: LISTED_ROOMS })
    .filter((room) => room.name !== open && !room.workspace.startsWith(home))
    .sort((one, other) => Number(other.workspace === workspace) - Number(one.workspace === workspace));
  if (rooms.length === 0) return void ui.print(words.noRooms);

  const format = new Intl.RelativeTimeFormat(ui.language, { numeric: "auto" });
  const ago = (at: number): string => {
    const [unit, ms] = UNITS.find(([, size]) => Date.now() - at >= size) ?? UNITS[2];
    return format.format(-Math.floor((Date.now() - at) / ms), unit);
  };
  return ui.pick(
    { title: words.resume },
    rooms.map((room) => ({
      value: room.name,
      label: room.title ?? room.name,
      description: `${ago(room.lastAt)} · ${room.workspace === workspace ? room.name : shortPath(room.workspace)}`,
    })),
  );
}

/** Leaving a room ends its work, so that takes a yes. */
export async function mayLeave(ui: Ui, room: Room): Promise<boolean> {
  const { idle, calls } = room.snapshot().state;
  if (idle && calls.size === 0) return true;
  const words = APP_WORDS[ui.language].leaving;
  const yes = await ui.pick({ title: words.title }, [
    { value: false, label: words.no },
    { value: true, label: words.yes },
  ]);
  return yes === true;
}
