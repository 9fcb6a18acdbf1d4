import { once } from "node:events";
import { createServer, type IncomingMessage, STATUS_CODES } from "node:http";
import { type AddressInfo, isIPv6, type Socket } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { HTTPException } from "hono/http-exception";
import { WebSocketServer } from "ws";
import { messageOf, UserError } from "../../../protocol/errors.ts";
import { STOPPING, SUBPROTOCOL } from "../wire.ts";
import { checkAddress, checkToken, newToken } from "./access.ts";
import { Clients, joiningSchema } from "./clients.ts";
import { SERVER_LIMITS } from "./limits.ts";
import { createRoutes, type Site, statusOf } from "./routes.ts";

export { isLoopback, newToken } from "./access.ts";
export { House, type RoomSource, type StoredRoom } from "./house.ts";

const SOCKET_PATH = /^\/api\/rooms\/([^/]+)\/socket$/;
const EVERY_ADDRESS = ["0.0.0.0", "::"];
const PARTING_MS = 300;
const KEEP_ALIVE_MS = 30_000;

export type ServerOptions = Pick<Site, "house" | "pages" | "noticeToken"> &
  Partial<Pick<Site, "host" | "allowedHosts">> & { /** By default, any that is free. */ port?: number };

export interface WebServer {
  origin: string;
  /** It lives only in this process's memory, and in the link that is shown to the user. */
  token: string;
  /** Closes the house too. */
  close(): Promise<void>;
}

export async function startServer({
  port = 0,
  host = "127.0.0.1",
  allowedHosts = [],
  ...rest
}: ServerOptions): Promise<WebServer> {
  const site: Site = { ...rest, host, allowedHosts, token: newToken("room") };
  const clients = new Clients();
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: SERVER_LIMITS.messageBytes,
    handleProtocols: () => SUBPROTOCOL,
  });
  // Replacing the global Request and Response would change them for the models' clients too.
  const listener = getRequestListener(createRoutes(site).fetch, { overrideGlobalObjects: false });
  const server = createServer({ keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS }, listener);

  const admit = async (request: IncomingMessage, connection: Socket, head: Buffer): Promise<void> => {
    const { headers } = request;
    checkAddress(site, headers.host, headers.origin);
    checkToken(headers["sec-websocket-protocol"]?.split(",")[1]?.trim(), [site.token]);
    const { pathname, searchParams } = new URL(request.url ?? "", "http://posy");
    const name = SOCKET_PATH.exec(pathname)?.[1];
    const joining = joiningSchema.safeParse(Object.fromEntries(searchParams)).data;
    if (!name || !joining) throw new HTTPException(400, { message: "That is not the address of a room's socket." });
    if (sockets.clients.size >= SERVER_LIMITS.sockets)
      throw new HTTPException(429, { message: `${SERVER_LIMITS.sockets} clients are connected, which is the most.` });
    const hosted = await site.house.find(decodeURIComponent(name).normalize());
    if (joining.from > hosted.length) throw new HTTPException(409, { message: "The room has fewer events than that." });
    sockets.handleUpgrade(request, connection, head, (socket) => {
      // `close` follows every error.
      clients.serve(
        socket.on("error", () => {}),
        hosted,
        joining,
      );
    });
  };
  server.on("upgrade", (request, connection: Socket, head) => {
    connection.on("error", () => {});
    admit(request, connection, head).catch((error) => refuse(connection, error));
  });

  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    const cure =
      error.code === "EADDRINUSE" ? "Another program has that port: pick one with --port." : "Check --host and --port.";
    throw new UserError(`Cannot listen on ${host}, port ${port} (${error.code}). ${cure}`, { cause: error });
  });
  const reachedAt = EVERY_ADDRESS.includes(host) ? "127.0.0.1" : isIPv6(host) ? `[${host}]` : host;

  return {
    origin: `http://${reachedAt}:${(server.address() as AddressInfo).port}`,
    token: site.token,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await site.house.close();
      // The clients are first told how the work ended.
      await new Promise(setImmediate);
      for (const socket of sockets.clients) socket.close(STOPPING);
      const impatience = setTimeout(() => sockets.clients.forEach((socket) => void socket.terminate()), PARTING_MS);
      await new Promise((closed) => sockets.close(closed));
      clearTimeout(impatience);
    },
  };
}

function refuse(connection: Socket, error: unknown): void {
  const status = statusOf(error);
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\ncontent-type: application/json\r\nconnection: close`;
  connection.end(`${head}\r\n\r\n${JSON.stringify({ error: messageOf(error) })}`, () => connection.destroy());
}
