import { useLayoutEffect, useState } from "preact/hooks";
import { parseLink } from "../wire.ts";
import { keep, recall } from "./stored.ts";

export interface Address {
  token: string;
  room?: string;
}

export function hrefOf(room?: string): string {
  return `#${new URLSearchParams(room ? { room } : {})}`;
}

/** The token leaves the address bar at once. */
function readAddress(known?: string): Address {
  const { token, room } = parseLink(location.href);
  if (token) history.replaceState(null, "", hrefOf(room));
  return { token: token ?? known ?? recall("localStorage", "token") ?? "", room };
}

/**
 * For reloads and other tabs, once the server has taken it: a stale link must not displace a good token. It is never
 * a cookie, which every other port of this host would be sent.
 */
export function rememberToken(token: string): void {
  if (recall("localStorage", "token") !== token) keep("localStorage", "token", token);
}

export function useAddress(): Address {
  const [address, setAddress] = useState(() => readAddress());
  useLayoutEffect(() => {
    addEventListener("hashchange", () => setAddress(({ token }) => readAddress(token)));
    // When the new link of a restarted server is opened in one tab, the others follow.
    addEventListener("storage", ({ key, newValue }) => key === "token" && newValue && setAddress(readAddress()));
  }, []);
  return address;
}
