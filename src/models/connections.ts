import { type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";
import type { Proxies } from "./endpoint.ts";

/**
 * Node's own fetch drops a connection after 4 idle seconds, so a remark during any longer command would wait for a
 * new TLS handshake before it reached the model.
 */
const KEEP_ALIVE_MS = 60_000;

const pools = new Map<string, Dispatcher>();

/** The pool of connections for those proxies, which all models share. It does not keep the process alive. */
export function connectionsVia(proxies: Proxies): Dispatcher {
  const id = JSON.stringify(proxies);
  // Zero turns off undici's own time limits, since the watchdog decides when a model has stalled.
  const pool =
    pools.get(id) ??
    new EnvHttpProxyAgent({ ...proxies, keepAliveTimeout: KEEP_ALIVE_MS, headersTimeout: 0, bodyTimeout: 0 });
  pools.set(id, pool);
  return pool;
}

export function fetchThrough(proxies: Proxies, url: string | URL, init?: RequestInit): Promise<Response> {
  const options = { ...(init as Parameters<typeof fetch>[1]), dispatcher: connectionsVia(proxies) };
  return fetch(url, options) as Promise<unknown> as Promise<Response>;
}
