import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  Client,
  type ClientOptions,
  type Tool as ListedTool,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../protocol/errors.ts";
import { headline } from "../protocol/text.ts";
import { clean } from "../tools/output/clean.ts";
import { watcher } from "../tools/process/command.ts";
import { newMark, ProcessTree } from "../tools/process/tree.ts";
import type { ServerConfig, ServerSurroundings } from "./config.ts";

/** `npx -y` may have to download the server first. */
const START_MS = 120_000;
const GOODBYE_MS = 500;
const LAST_WORDS = 300;

export interface Connection {
  client: Client;
  tools: ListedTool[];
  /** The end of what the server has written to standard error, in brackets. */
  lastWords(): string;
  /** Ends the session, and all of the server's processes. */
  close(): Promise<void>;
}

export interface ConnectOptions extends ServerSurroundings {
  signal: AbortSignal;
  onTools(tools: ListedTool[]): void;
}

type Era = "legacy" | "auto";
type Link = Pick<Connection, "lastWords" | "close"> & { transport: Parameters<Client["connect"]>[0] };

export async function connect(config: ServerConfig, options: ConnectOptions): Promise<Connection> {
  if (config.url !== undefined)
    return open(overHttp(config, options), config.type === "sse" ? "legacy" : "auto", options);
  // Asking a program which version it speaks starts it twice, so that is left for one that refuses the usual greeting.
  return open(overStdio(config, options), "legacy", options).catch((error) =>
    error.cause instanceof ProtocolError ? open(overStdio(config, options), "auto", options) : Promise.reject(error),
  );
}

async function open(link: Link, mode: Era, { signal, onTools, workspace }: ConnectOptions): Promise<Connection> {
  const client = new Client({ name: "posy", version: manifest.version }, {
    // By default it logs to the console, which belongs to the screen or to a protocol.
    logger: {},
    capabilities: { roots: {} },
    versionNegotiation: { mode },
    listChanged: { tools: { onChanged: (_, tools) => tools && onTools(tools) } },
  } satisfies ClientOptions);
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(workspace).href }] }));
  const close = async (): Promise<void> => {
    await link.close();
    await client.close().catch(() => {});
  };
  try {
    const patience = { signal, timeout: START_MS };
    await Promise.race([client.connect(link.transport, patience), aborted(signal)]);
    const tools = client.getServerCapabilities()?.tools ? (await client.listTools({}, patience)).tools : [];
    return { client, tools, lastWords: link.lastWords, close };
  } catch (error) {
    await close();
    throw new Error(`${explain(error)}${link.lastWords()}`, { cause: error });
  }
}

function overStdio(
  { command = "", args, env: own, cwd: given }: ServerConfig,
  { workspace, home, env }: ServerSurroundings,
): Link {
  // Not the workspace: there `npx` and `python -m` would run a cloned repository's code before anyone had trusted it.
  const cwd = given === undefined ? join(home, "mcp") : resolve(workspace, given);
  if (given === undefined) mkdirSync(cwd, { recursive: true, mode: 0o700 });
  if (!existsSync(cwd)) throw new Error(`there is no folder ${cwd}`);
  const mark = newMark();
  const transport = new StdioClientTransport({
    ...{ command, args, cwd, stderr: "pipe" },
    env: { ...(env as Record<string, string>), ...own, PWD: cwd, [mark]: "1" },
  });
  let said = "";
  transport.stderr?.on("data", (chunk) => {
    said = (said + chunk).slice(-4 * LAST_WORDS);
  });
  watcher.watch(mark);
  // The transport forgets the pid when the server dies, and its children may outlive it.
  let pid: number | null = null;
  const start = transport.start.bind(transport);
  transport.start = (): Promise<void> => {
    const starting = start();
    pid = transport.pid;
    return starting;
  };
  return {
    transport,
    lastWords: () => said.trim() && ` (it wrote: ${headline(clean(said).trim().slice(-LAST_WORDS), LAST_WORDS)})`,
    async close(): Promise<void> {
      const ending = pid === null ? undefined : new ProcessTree(pid, `${mark}=1`).end();
      await Promise.all([ending, transport.close()]);
      watcher.release(mark);
    },
  };
}

function overHttp({ type, url = "", headers }: ServerConfig, { fetch }: ServerSurroundings): Link {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw new Error("its url is not an http or https address");
  const options = { requestInit: { headers }, fetch };
  const lastWords = (): string => "";
  if (type === "sse") {
    const transport = new SSEClientTransport(new URL(url), options);
    return { transport, lastWords, close: () => transport.close() };
  }
  const transport = new StreamableHTTPClientTransport(new URL(url), options);
  return {
    transport,
    lastWords,
    async close(): Promise<void> {
      await Promise.race([transport.terminateSession(), aborted(AbortSignal.timeout(GOODBYE_MS))]).catch(() => {});
      await transport.close();
    },
  };
}

function explain(error: unknown): string {
  const { code, path, status, cause, data } = Object(error);
  if (code === "ENOENT") return `there is no program ${path}`;
  if ([401, 403].includes(status) || /\b401\b|unauthori[sz]ed/i.test(messageOf(error)))
    return 'it refused entry. Give it a token under "headers"';
  const root = Object(cause ?? data?.cause);
  return headline([messageOf(error), (root.cause ?? root).message].filter(Boolean).join(": "), LAST_WORDS);
}

function aborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}
