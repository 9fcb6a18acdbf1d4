import { constants } from "node:os";
import { chooseModels, KEY_VARIABLES, type ModelChoice, type Models } from "../models/index.ts";
import { UserError } from "../protocol/errors.ts";
import type { JournalEvent } from "../protocol/events.ts";
import type { Settings } from "../protocol/settings.ts";
import type { Room } from "../state/room.ts";
import { printable } from "../surfaces/printable.ts";
import type { LoadableTriage } from "../triage/index.ts";
import { posyHome } from "./home.ts";
import { openRoom, type RoomOptions } from "./open-room.ts";
import { userTriage } from "./triage.ts";

export interface Flags extends ModelChoice, Partial<Pick<Settings, "approve" | "mode" | "delivery">> {
  room?: string;
  guard?: "on" | "off";
}

export interface Session {
  room: Room;
  history: JournalEvent[];
  /** Not yet loaded: each surface chooses whether to wait for that. */
  triage: LoadableTriage;
}

export const HOW_TO_ADD_A_MODEL = `No model is set up. Set a provider's key (${KEY_VARIABLES.slice(0, 4).join(", ")}, …), or name a server of your own: --base-url http://localhost:8080/v1 --model NAME`;

export function warn(message: string): void {
  process.stderr.write(`posy: ${printable(message)}\n`);
}

export async function requireModels(flags: Flags): Promise<Models> {
  const models = await chooseModels(flags, process.env);
  if (!models) throw new UserError(`${HOW_TO_ADD_A_MODEL}\nTo try Posy without one, run: posy demo`);
  return models;
}

/** Opens a room for this process, lends it to a surface, and closes it however the process comes to end. */
export async function withRoom(
  flags: Flags,
  options: Pick<RoomOptions, "models"> & Partial<RoomOptions>,
  use: (session: Session) => Promise<void>,
): Promise<void> {
  const home = posyHome(process.env);
  const triage = userTriage(home, warn);
  const { approve, mode, delivery, guard } = flags;
  const { room, history } = await openRoom({
    home,
    name: flags.room,
    workspace: process.cwd(),
    env: process.env,
    triage,
    ...options,
    settings: { approve, mode, delivery, guard: guard && guard === "on", ...options.settings },
  });

  const exitAfterClosing = (signal: keyof typeof constants.signals) => (): void => {
    void room.close().then(() => process.exit(128 + constants.signals[signal]));
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.once(signal, exitAfterClosing(signal));
  process.stdout.on("error", exitAfterClosing("SIGPIPE"));

  try {
    await use({ room, history, triage });
  } finally {
    await room.close();
  }
}
