import { messageOf } from "../protocol/errors.ts";
import type { Tool } from "../protocol/tool.ts";
import type { OutputStore } from "../tools/output/store.ts";
import type { ServerConfig, ServerSurroundings } from "./config.ts";
import { Server } from "./server.ts";
import { toolOf } from "./tool.ts";

export interface ServersOptions extends ServerSurroundings {
  store: OutputStore;
  /** All the servers' tools, whenever they change. Their order is fixed, so that prompt caches hold. */
  onTools(tools: Tool[]): void;
  onProblem(message: string): void;
}

/** A room's MCP servers. */
export class Servers {
  readonly #servers: Server[];
  readonly #options: ServersOptions;
  #starting: Promise<unknown> | undefined;
  #offered = "[]";
  #closed = false;

  constructor(configs: Record<string, ServerConfig>, options: ServersOptions) {
    this.#options = options;
    this.#servers = Object.entries(configs).map(
      ([name, config]) => new Server(name, config, options, () => this.#offer()),
    );
  }

  /** Resolves when each has started or failed to. */
  async start(): Promise<void> {
    this.#starting ??= Promise.all(
      this.#servers.map((server) =>
        server.start().catch((error) => this.#closed || this.#options.onProblem(messageOf(error))),
      ),
    );
    await this.#starting;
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
