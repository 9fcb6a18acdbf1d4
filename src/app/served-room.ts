import { setTimeout as sleep } from "node:timers/promises";
import type { ServerConfig, ServerSurroundings } from "../mcp/config.ts";
import { Servers, type ServersOptions } from "../mcp/index.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Model, ModelOutcome } from "../protocol/model.ts";
import type { Ports } from "../runtime/ports.ts";
import { Runtime } from "../runtime/runtime.ts";
import type { RoomState } from "../state/room-state.ts";

/** The servers would compete with the first frame for the processor. */
const START_AFTER_MS = 150;
/** How long after the servers' start an executor's request still waits for their tools. */
const PATIENCE_MS = 10_000;

/** A room with MCP servers. Only an executor's request ever waits for one, and a stop ends that wait. */
export class ServedRoom extends Runtime {
  readonly #servers: Servers;
  readonly #timer = setTimeout(() => this.#start(), START_AFTER_MS);
  #starting: Promise<void> | undefined;
  #started = false;

  constructor(
    name: string,
    state: RoomState,
    ports: Ports,
    configs: Record<string, ServerConfig>,
    { store, ...around }: ServerSurroundings & Pick<ServersOptions, "store">,
  ) {
    super(name, state, ports);
    const { tools, models, catalog } = ports;
    this.#servers = new Servers(configs, {
      store,
      host: async (server, config, port) => {
        const { serveInThread } = await import("./mcp-thread.ts");
        serveInThread({ name: server, config, around, port }, (error) =>
          this.announce(`The MCP client failed: ${messageOf(error)}`),
        );
      },
      onTools: (served) => this.equip([...tools, ...served]),
      onProblem: (message) => this.announce(message),
    });
    ports.models = { ...models, executor: this.#patient(models.executor) };
    ports.catalog = catalog && { ...catalog, find: async (...wanted) => this.#patient(await catalog.find(...wanted)) };
  }

  override async close(): Promise<void> {
    clearTimeout(this.#timer);
    await super.close();
    await this.#servers.close();
  }

  #start(): Promise<void> {
    this.#starting ??= Promise.race([this.#servers.start(), sleep(PATIENCE_MS, undefined, { ref: false })]).then(() => {
      this.#started = true;
    });
    return this.#starting;
  }

  /** Or else a task given at once, as with `posy -p`, would be begun without the tools that it needs. */
  #patient(model: Model): Model {
    const offered = (): Parameters<Model["complete"]>[0]["tools"] => this.snapshot().state.opening?.tools ?? [];
    return {
      name: model.name,
      contextWindow: model.contextWindow,
      complete: async (request, options): Promise<ModelOutcome> => {
        if (this.#started || request.tools !== offered()) return model.complete(request, options);
        const stopped = new Promise((resolve) => options.signal.addEventListener("abort", resolve));
        await Promise.race([this.#start(), stopped]);
        return model.complete({ ...request, tools: offered() }, options);
      },
    };
  }
}
