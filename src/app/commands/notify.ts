import { text as readAll } from "node:stream/consumers";
import { UserError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { clipMiddle } from "../../protocol/text.ts";
import { Api, ServerError } from "../../surfaces/web/client/api.ts";
import { parseLink } from "../../surfaces/web/wire.ts";
import { posyHome } from "../home.ts";
import { noticeTokenPath, readNoticeToken, runningHosts } from "../host-files.ts";
import type { Flags } from "../session.ts";

/** Leaves room for the mark that says how much was left out. */
const NOTICE_CHARACTERS = LIMITS.noticeCharacters - 100;

export interface NotifyOptions {
  source: string;
  wake?: boolean;
  url?: string;
}

export async function runNotify(words: string[], { source, wake, url }: NotifyOptions, flags: Flags): Promise<void> {
  const home = posyHome(process.env);
  const room = flags.room?.normalize();
  const origins = url === undefined ? localOrigins(home, room) : [originOf(url)];
  // This machine's own token is never sent to another.
  const token = process.env.POSY_NOTICE_TOKEN?.trim() || (url === undefined ? readNoticeToken(home) : undefined);
  if (!token || /[^\w-]/.test(token))
    throw new UserError(
      `Set POSY_NOTICE_TOKEN to the server's notice token, which it keeps in ${noticeTokenPath("POSY_HOME")}.`,
    );

  const given = words.join(" ");
  const text = (given === "-" || (given === "" && !process.stdin.isTTY) ? await readAll(process.stdin) : given).trim();
  if (text === "") throw new UserError('There is nothing to say. Try: posy notify --source ci "the build failed"');

  for (const [index, origin] of origins.entries()) {
    try {
      return await new Api({ origin, token }).notify({ room, source, wake, text: clipMiddle(text, NOTICE_CHARACTERS) });
    } catch (error) {
      // Another server may have that room open.
      if (index === origins.length - 1 || !(error instanceof ServerError && error.status === 409)) throw error;
    }
  }
}

function originOf(url: string): string {
  const { origin } = parseLink(url.includes("://") ? url : `http://${url}`);
  if (!origin) throw new UserError("--url must be a server's address, such as http://127.0.0.1:7679.");
  return origin;
}

function localOrigins(home: string, room?: string): string[] {
  const running = runningHosts(home);
  const sharing = running.filter((host) => room === undefined || host.room === room);
  const hosts = sharing.length > 0 ? sharing : running.filter((host) => host.room === undefined);
  if (hosts.length === 0)
    throw new UserError(
      `No server here ${room ? `hosts "${room}"` : "is running"}. Run posy serve, or say /web in the room.`,
    );
  if (room === undefined && hosts.length > 1)
    throw new UserError("Several servers are running. Name the room with --room.");
  return hosts.map(({ origin }) => origin);
}
