import { useEffect, useState } from "preact/hooks";
import { parseLink } from "../wire.ts";
import { keep, recall } from "./stored.ts";

export interface Address {
  token: string;
  room?: string;
}

export function hrefOf(room?: string): string {
  return `#${new URLSearchParams(room ? { room } : {})}`;
}

/** The token leaves the address bar at once. It is never a cookie, which every other port of this host would be sent. */
function readAddress(known?: string): Address {
  const { token, room } = parseLink(location.href);
  if (token) {
    keep("localStorage", "token", token);
    history.replaceState(null, "", hrefOf(room));
  }
  return { token: token ?? recall("localStorage", "token") ?? known ?? "", room };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(() => readAddress());
  useEffect(() => {
    const read = (): void => setAddress(({ token }) => readAddress(token));
    // When the new link of a restarted server is opened in one tab, the others follow.
    for (const type of ["hashchange", "storage"]) addEventListener(type, read);
  }, []);
  return address;
}
