import { WebSocket } from "ws";
import { UserError } from "../protocol/errors.ts";
import { Api } from "../surfaces/web/client/api.ts";
import { joinRoom, type RemoteRoom } from "../surfaces/web/client/remote-room.ts";
import { parseLink } from "../surfaces/web/wire.ts";

/** A link's server, and the room that the user or the link names. The user's is made if need be. */
export async function reach(link: string, named?: string): Promise<{ api: Api; name?: string }> {
  const { origin, token, room } = parseLink(link);
  if (!origin || !token)
    throw new UserError(
      "Give the whole link that posy serve or /web printed, in quotes: as the argument, or in POSY_LINK.",
    );
  const api = new Api({ origin, token });
  return { api, name: named === undefined ? room : await api.create(named) };
}

export function enter(api: Api, name: string): Promise<RemoteRoom> {
  return joinRoom(api, name, (url, protocols) => new WebSocket(url, protocols));
}

/** Rejects with the words that may not have arrived. */
export async function leave(room: RemoteRoom): Promise<void> {
  await room.close();
  const unsent = room.unconfirmed.map((command) => ("text" in command ? command.text : JSON.stringify(command)));
  if (unsent.length > 0) throw new UserError(`The room may not have heard this:\n${unsent.join("\n")}`);
}
