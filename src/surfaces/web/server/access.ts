import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { HTTPException } from "hono/http-exception";

/** The prefix is how a room knows a token when it sees one, and keeps it out of its journal. */
export function newToken(opens: "room" | "notice"): string {
  return `posy-${opens}-${randomBytes(20).toString("base64url")}`;
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1]?)$/.test(hostname);
}

export interface Place {
  /** The address that the server listens on. */
  host: string;
  /** Other names that it is reached by, as through a tunnel or a proxy. */
  allowedHosts: string[];
}

/**
 * Another site can point a name of its own at this machine, or send a request from its own page. The first shows in
 * Host and the second in Origin. Host's port is not checked, since a forwarded port may have any number.
 */
export function checkAddress({ host, allowedHosts }: Place, named = "", origin?: string): void {
  const hostname = hostnameOf(`http://${named}`);
  const isNamed = (name: string): boolean => name !== "" && allowedHosts.includes(name);
  const isOwn =
    isLoopback(hostname) || (!isLoopback(host) && (hostname === host || isIP(hostname.replace(/^\[|]$/g, "")) > 0));
  if (!isOwn && !isNamed(hostname))
    throw new HTTPException(403, {
      message: `This server does not answer to the name "${hostname}". If it should, start it with --allow-host.`,
    });
  // A proxy may rewrite Host and leave Origin as the browser wrote it.
  const isProxied = origin !== undefined && hostnameOf(origin) !== hostname && isNamed(hostnameOf(origin));
  if (origin !== undefined && origin.replace(/^https?:\/\//, "") !== named.toLowerCase() && !isProxied)
    throw new HTTPException(403, { message: "This server takes requests only from its own page." });
}

function hostnameOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : "";
}

export function checkToken(given: string | undefined, accepted: (string | undefined)[]): void {
  const digest = (token: string): Buffer => createHash("sha256").update(token).digest();
  if (!accepted.some((token) => token && given && timingSafeEqual(digest(token), digest(given))))
    throw new HTTPException(401, {
      message: "The token is missing or wrong. Use the link that Posy printed: each start makes a new one.",
    });
}
