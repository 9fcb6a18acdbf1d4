import type { CallToolResult, Tool as ListedTool, Progress } from "@modelcontextprotocol/client";
import { messageOf } from "../protocol/errors.ts";
import { expand, type ServerConfig, type ServerSurroundings } from "./config.ts";
import type { Connection } from "./connect.ts";

/** A call has no time limit, as a command has none. This is the longest that a timer takes. */
const NO_LIMIT_MS = 2 ** 31 - 1;

/** One server over a room's life. If it dies, its tools stay on offer, and the next call starts it again. */
export class Server {
  readonly name: string;
  readonly config: ServerConfig;
  tools: ListedTool[] = [];
  readonly #around: ServerSurroundings;
  readonly #onTools: () => void;
  readonly #closed = new AbortController();
  #connecting: Promise<Connection> | undefined;

  constructor(name: string, config: ServerConfig, around: ServerSurroundings, onTools: () => void = () => {}) {
    this.name = name;
    this.config = config;
    this.#around = around;
    this.#onTools = onTools;
  }

  /** A rejection's message is for the user and the model alike. */
  start(): Promise<Connection> {
    this.#connecting ??= this.#connect().catch((error) => {
      this.#connecting = undefined;
      throw new Error(`The MCP server "${this.name}" did not start: ${messageOf(error).replace(/\.$/, "")}.`);
    });
    return this.#connecting;
  }

  async call(
    name: string,
    args: Record<string, unknown>,
    options: { signal: AbortSignal; onprogress(progress: Progress): void },
    mayRetry = true,
  ): Promise<CallToolResult> {
    const connecting = this.start();
    const connection = await connecting;
    try {
      return await connection.client.callTool({ name, arguments: args }, { ...options, timeout: NO_LIMIT_MS });
    } catch (error) {
      // A server that was restarted has forgotten the session, and says so without having run the call.
      if (mayRetry && Object(error).status === 404) {
        this.#drop(connecting);
        return this.call(name, args, options, false);
      }
      if (connection.client.transport) throw error;
      throw new Error(
        `The MCP server "${this.name}" ended during the call, which may have done part of its work${connection.lastWords()}. The next call starts it again.`,
      );
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#connecting?.then((connection) => connection.close()).catch(() => {});
  }

  async #connect(): Promise<Connection> {
    const { signal } = this.#closed;
    const config = expand(this.config, { ...this.#around.variables, POSY_WORKSPACE: this.#around.workspace });
    const { connect } = await import("./connect.ts");
    signal.throwIfAborted();
    const onTools = (tools: ListedTool[]): void => {
      this.tools = tools;
      this.#onTools();
    };
    const connection = await connect(config, { ...this.#around, signal, onTools });
    const connecting = this.#connecting;
    connection.client.onclose = (): void => void (signal.aborted || this.#drop(connecting));
    onTools(connection.tools);
    return connection;
  }

  #drop(connecting: Promise<Connection> | undefined): void {
    if (this.#connecting !== connecting) return;
    this.#connecting = undefined;
    void connecting?.then((connection) => connection.close()).catch(() => {});
  }
}
