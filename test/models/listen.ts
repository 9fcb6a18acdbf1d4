import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A bare HTTP server on loopback, for what the scripted model cannot play. */
export async function listen(handler?: RequestListener) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return server;
}

export const portOf = (server: Server) => (server.address() as AddressInfo).port;
