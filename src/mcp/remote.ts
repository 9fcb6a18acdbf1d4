import type { MessagePort } from "node:worker_threads";
import type { CallToolResult, Tool as ListedTool, Progress } from "@modelcontextprotocol/client";
import type { ServerConfig } from "./config.ts";
import type { Server } from "./server.ts";

type Wish = { type: "start" } | { type: "close" } | { type: "call"; tool: string; args: Record<string, unknown> };
export type Request = (Wish | { type: "cancel" }) & { id: number };
export type Reply =
  { tools: ListedTool[] } | ({ id: number } & ({ progress: Progress } | { result: unknown } | { error: string }));

type CallOptions = Parameters<Server["call"]>[2];

interface Pending extends Partial<CallOptions> {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** A `Server` that lives in another thread, at the far end of a port. */
export class RemoteServer {
  readonly name: string;
  readonly config: ServerConfig;
  tools: ListedTool[] = [];
  readonly #port: MessagePort;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #ended: Error | undefined;

  constructor(name: string, config: ServerConfig, port: MessagePort, onTools: () => void) {
    this.name = name;
    this.config = config;
    this.#port = port;
    port.on("message", (reply: Reply) => {
      if ("tools" in reply) {
        this.tools = reply.tools;
        return onTools();
      }
      const pending = this.#pending.get(reply.id);
      if ("progress" in reply) return pending?.signal?.aborted || pending?.onprogress?.(reply.progress);
      this.#pending.delete(reply.id);
      return "error" in reply ? pending?.reject(new Error(reply.error)) : pending?.resolve(reply.result);
    });
    port.on("close", () => {
      this.#ended = new Error(`The link to the MCP server "${name}" has ended. Open the room again to restore it.`);
      for (const { reject } of this.#pending.values()) reject(this.#ended);
    });
  }

  async start(): Promise<void> {
    await this.#ask({ type: "start" });
  }

  async call(tool: string, args: Record<string, unknown>, options: CallOptions): Promise<CallToolResult> {
    return (await this.#ask({ type: "call", tool, args }, options)) as CallToolResult;
  }

  async close(): Promise<void> {
    await this.#ask({ type: "close" }).catch(() => {});
    this.#port.close();
  }

  #ask(wish: Wish, options?: CallOptions): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      options?.signal.throwIfAborted();
      const id = ++this.#lastId;
      const send = (request: Request): void => this.#port.postMessage(request);
      this.#pending.set(id, { ...options, resolve, reject });
      options?.signal.addEventListener("abort", () => send({ type: "cancel", id }));
      send({ ...wish, id });
    });
  }
}
