import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { type Answer, type Api, DIALECTS, type Dialect, type Entry, type Json } from "./model-dialects.ts";

export type { Api };
export const APIS = Object.keys(DIALECTS) as Api[];

export interface SeenRequest {
  api: Api;
  model: string;
  body: Json;
  headers: IncomingHttpHeaders;
  /** The names of the tools on offer. */
  tools: string[];
  system: string;
  /** The conversation in order, whichever API carried it. */
  entries: Entry[];
  /** All that the user said, and all that tools returned, each joined by line breaks. */
  userText: string;
  toolText: string;
  /** Turns true if the client hangs up before the reply is whole. */
  closed: boolean;
  /** `performance.now()` when the last byte arrived. */
  at: number;
}

export type Reply =
  | {
      text?: string;
      thinking?: string;
      /** A string for `args` is sent as it is, so it can be broken JSON. */
      calls?: { tool: string; args: object | string; id?: string }[];
      usage?: Partial<Answer["usage"]>;
      /** The output limit ended it. */
      cut?: boolean;
    }
  /** An HTTP error. A `body` is sent as it is, in place of the usual JSON around `message`. */
  | { status: number; message?: string; headers?: Record<string, string>; body?: string }
  /** Streams the text, if any, and then falls silent. */
  | { hang: true; text?: string }
  /** Streams the text, if any, and then drops the connection. */
  | { drop: true; text?: string };

export type Script = (request: SeenRequest) => Reply | Promise<Reply>;

export interface ModelServer {
  /** The base URL for a client of that API. */
  url(api?: Api): string;
  requests: SeenRequest[];
  /** Requests that a real provider would refuse, and errors that the script threw. Each got HTTP 400. */
  violations: string[];
  close(): Promise<void>;
}

/** A scripted model on loopback, as strict as the real ones about the shape of a conversation. */
export async function startModelServer(script: Script, dialects = DIALECTS): Promise<ModelServer> {
  const requests: SeenRequest[] = [];
  const violations: string[] = [];
  let replies = 0;

  const server = createServer(async (incoming, response) => {
    const api = APIS.find((name) => dialects[name].path === incoming.url?.split("?")[0]);
    const raw = await readText(incoming).catch(() => undefined);
    const at = performance.now();
    if (raw === undefined) return;
    if (!api) return refuse(response, { status: 404, message: "Not found" });
    try {
      const request = see(api, dialects[api], JSON.parse(raw), incoming.headers, at);
      requests.push(request);
      response.on("close", () => {
        request.closed = !response.writableEnded;
      });
      checkConversation(request.entries);
      const reply = await script(request);
      if ("status" in reply) refuse(response, reply);
      else stream(response, dialects[api], reply, request.model, ++replies);
    } catch (error) {
      violations.push((error as Error).message);
      refuse(response, { status: 400, message: (error as Error).message });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url: (api = "openai-completions") => origin + dialects[api].base,
    requests,
    violations,
    close: () => new Promise((closed) => server.close(() => closed()).closeAllConnections()),
  };
}

function see(api: Api, dialect: Dialect, body: Json, headers: IncomingHttpHeaders, at: number): SeenRequest {
  const all = dialect.read(body);
  const textOf = (role: Entry["role"]) => all.flatMap((entry) => (entry.role === role ? [entry.text] : [])).join("\n");
  return {
    api,
    model: body.model,
    body,
    headers,
    tools: (body.tools ?? []).map((tool: Json) => tool.name ?? tool.function?.name ?? tool.type),
    system: textOf("system"),
    entries: all.filter((entry) => entry.role !== "system"),
    userText: textOf("user"),
    toolText: textOf("tool"),
    closed: false,
    at,
  };
}

/** Every call gets exactly one result before anything else is said, and the model is never asked to follow itself. */
function checkConversation(entries: Entry[]): void {
  let awaited: string[] = [];
  for (const entry of entries) {
    if (entry.role === "tool") {
      if (!awaited.includes(entry.callId)) throw new Error(`The result of "${entry.callId}" has no call awaiting it.`);
      awaited = awaited.filter((id) => id !== entry.callId);
      continue;
    }
    if (awaited.length > 0) throw new Error(`A message (${entry.role}) precedes the result of "${awaited[0]}".`);
    if (entry.role !== "assistant") continue;
    awaited = entry.callIds;
    if (new Set(["", ...awaited]).size <= awaited.length) throw new Error("A call's id is empty or used twice.");
    if (awaited.length === 0 && entry.text.trim() === "") throw new Error("An assistant message is empty.");
  }
  if (awaited.length > 0) throw new Error(`The call "${awaited[0]}" has no result.`);
  if ((entries.at(-1)?.role ?? "assistant") === "assistant") throw new Error("There is nothing to answer.");
}

type Refusal = Extract<Reply, { status: number }>;

function stream(
  response: ServerResponse,
  dialect: Dialect,
  reply: Exclude<Reply, Refusal>,
  model: string,
  serial: number,
): void {
  const unfinished = "hang" in reply || "drop" in reply;
  const { thinking = "", calls = [], usage, cut = false } = unfinished ? {} : reply;
  const { content, ending } = dialect.write({
    model,
    serial,
    thinking,
    text: reply.text ?? "",
    calls: calls.map(({ tool, args, id }, index) => ({
      id: id ?? `call_${serial}_${index}`,
      tool,
      json: typeof args === "string" ? args : JSON.stringify(args),
    })),
    usage: { input: 100, output: 10, cacheRead: 0, ...usage },
    cut,
  });
  const frames = (events: Json[]) => events.map(frame).join("");
  if ("hang" in reply && !reply.text) return;
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (unfinished) response.write(frames(content), () => "drop" in reply && response.destroy());
  else response.end(frames([...content, ...ending]));
}

function frame(event: Json): string {
  const name = event.type ? `event: ${event.type}\n` : "";
  return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
}

function refuse(response: ServerResponse, reply: Refusal): void {
  const { status, message = "Scripted failure", headers, body } = reply;
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(body ?? JSON.stringify({ error: { message } }));
}
