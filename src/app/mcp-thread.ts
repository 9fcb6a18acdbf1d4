import { type MessagePort, parentPort, Worker, workerData } from "node:worker_threads";
import type { ServerConfig, ServerSurroundings } from "../mcp/config.ts";
import type { Reply, Request } from "../mcp/remote.ts";
import { Server } from "../mcp/server.ts";
import { fetchVia } from "../models/endpoint.ts";
import { messageOf } from "../protocol/errors.ts";

/**
 * MCP's client takes long enough to load, and to parse a large result, to delay a stop. So it has a thread of its own,
 * which runs this very module. Import it only dynamically, so that it has a file to itself in the bundle.
 */
const ROLE = "posy-mcp";

interface Order {
  name: string;
  config: ServerConfig;
  around: Omit<ServerSurroundings, "fetch">;
  port: MessagePort;
}

let thread: Worker | undefined;

/** Has the thread answer the requests on `order.port`. If it dies, that port closes. */
export function serveInThread(order: Order, onError: (error: unknown) => void): void {
  if (!thread) {
    thread = new Worker(new URL(import.meta.url), { workerData: ROLE, execArgv: [] });
    thread.on("error", onError).on("exit", () => {
      thread = undefined;
    });
    thread.unref();
  }
  thread.postMessage(order, [order.port]);
}

function serve({ name, config, around, port }: Order): void {
  const reply = (message: Reply): void => port.postMessage(message);
  const server = new Server(name, config, { ...around, fetch: fetchVia(around.env) }, () =>
    reply({ tools: server.tools }),
  );
  const calls = new Map<number, AbortController>();

  async function perform(request: Exclude<Request, { type: "cancel" }>): Promise<unknown> {
    if (request.type === "close") return server.close();
    if (request.type === "start") return void (await server.start());
    const { id, tool, args } = request;
    const controller = new AbortController();
    calls.set(id, controller);
    return server
      .call(tool, args, { signal: controller.signal, onprogress: (progress) => reply({ id, progress }) })
      .finally(() => calls.delete(id));
  }

  port.on("message", (request: Request) => {
    const { id } = request;
    if (request.type === "cancel") calls.get(id)?.abort();
    else
      perform(request).then(
        (result) => reply({ id, result }),
        (error) => reply({ id, error: messageOf(error) }),
      );
  });
}

if (workerData === ROLE) parentPort?.on("message", serve);
