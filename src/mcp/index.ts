import { MessageChannel, type MessagePort } from "node:worker_threads";
import { messageOf } from "../protocol/errors.ts";
import type { Tool } from "../protocol/tool.ts";
import type { OutputStore } from "../tools/output/store.ts";
import type { ServerConfig } from "./config.ts";
import { RemoteServer } from "./remote.ts";
import { toolOf } from "./tool.ts";

export interface ServersOptions {
  /** Has another thread run this server, and answer on the port. */
  host(name: string, config: ServerConfig, port: MessagePort): void;
  store: OutputStore;
  /** All the servers' tools, whenever they change. Their order is fixed, so that prompt caches hold. */
  onTools(tools: Tool[]): void;
  onProblem(message: string): void;
}

/** A room's MCP servers. */
export class Servers {
  readonly #configs: Record<string, ServerConfig>;
  #servers: RemoteServer[] = [];
  readonly #options: ServersOptions;
  #offered = "[]";
  #closed = false;

  constructor(configs: Record<string, ServerConfig>, options: ServersOptions) {
    this.#options = options;
    this.#configs = configs;
  }

  /** Call it once. Resolves when each has started or failed to. */
  async start(): Promise<void> {
    if (this.#closed) return;
    this.#servers = Object.entries(this.#configs).map(([name, config]) => {
      const { port1, port2 } = new MessageChannel();
      this.#options.host(name, config, port2);
      return new RemoteServer(name, config, port1, () => this.#offer());
    });
    await Promise.all(
      this.#servers.map((server) =>
        server.start().catch((error) => this.#closed || this.#options.onProblem(messageOf(error))),
      ),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  #offer(): void {
    const listed = this.#servers.flatMap((server) => server.tools.map((tool) => ({ server, tool })));
    const offer = JSON.stringify(listed.map(({ server, tool }) => [server.name, tool]));
    if (this.#closed || offer === this.#offered) return;
    this.#offered = offer;
    // A provider refuses every request that offers one name twice.
    const tools = listed.map(({ server, tool }) => toolOf(server, tool, this.#options.store));
    this.#options.onTools([...new Map(tools.map((tool) => [tool.spec.name, tool])).values()]);
  }
}
