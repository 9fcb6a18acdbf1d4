import {
  type AnyMessage,
  type ClientApp,
  type InitializeResponse,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk";
import { UserError } from "../../protocol/errors.ts";
import type { Surroundings } from "../driver.ts";
import { refused } from "../failures.ts";
import { serversFor } from "../servers.ts";
import type { Manners } from "./manners.ts";

const AUTH_REQUIRED = RequestError.authRequired().code;
const UPDATES = [
  "agent_message_chunk",
  "agent_thought_chunk",
  "user_message_chunk",
  "tool_call",
  "tool_call_update",
  "usage_update",
];

export interface Connection {
  /** Rejects with the agent's refusal in plain words. If the agent ends instead, it never settles. */
  request<Response>(method: string, params: object): Promise<Response>;
  notify(method: string, params: object): void;
}

export function connect(app: ClientApp, { agent, launch }: Surroundings): Connection {
  const readable = agent.stream.readable.pipeThrough(
    new TransformStream<AnyMessage, AnyMessage>({
      transform: (message, next) => (isOfUse(message) ? next.enqueue(message) : undefined),
    }),
  );
  const connection = app.connect({ writable: agent.stream.writable, readable });
  connection.signal.addEventListener("abort", () => agent.disconnected(connection.signal.reason));
  return {
    request: <Response>(method: string, params: object) =>
      connection.agent.request<Response>(method, params).catch((error) => {
        if (connection.signal.aborted) return new Promise<never>(() => {});
        const { details, message: inner } = Object(error.data);
        const message = [...new Set([error.message, details ?? inner])].filter(Boolean).join(": ");
        throw refused(launch, message, error.code === AUTH_REQUIRED || undefined);
      }),
    notify: (method, params) => void connection.agent.notify(method, params).catch(() => {}),
  };
}

/** The SDK prints what it cannot place, such as a log line or a newer kind of update, over Posy's screen. */
function isOfUse(message: AnyMessage): boolean {
  if (message.jsonrpc !== "2.0") return false;
  if (!("method" in message)) return message.id !== null;
  return message.method !== "session/update" || UPDATES.includes(Object(message.params).update?.sessionUpdate);
}

export async function greet(connection: Connection, { launch }: Surroundings): Promise<InitializeResponse> {
  const greeting = await connection.request<InitializeResponse>("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: { _meta: { terminal_output: true, terminal_output_delta: true, posy: { read: true } } },
  });
  if (greeting?.protocolVersion === PROTOCOL_VERSION) return greeting;
  throw new UserError(
    `${launch.title} speaks version ${greeting?.protocolVersion} of the Agent Client Protocol, and Posy speaks version ${PROTOCOL_VERSION}.`,
  );
}

/** Takes up the old session if the agent still has it, and otherwise begins a new one. Resolves with its id. */
export async function openSession(
  connection: Connection,
  { agentCapabilities: can }: InitializeResponse,
  { modes: known, sessionMeta }: Manners,
  around: Surroundings,
): Promise<string> {
  const { workspace, resume } = around.context;
  const mcpServers = serversFor(around, (server) => !("url" in server) || can?.mcpCapabilities?.[server.type] === true);
  const params = { cwd: workspace, mcpServers, _meta: sessionMeta };
  const method = can?.sessionCapabilities?.resume ? "session/resume" : can?.loadSession && "session/load";
  const resumed =
    resume !== undefined &&
    method &&
    (await connection.request<NewSessionResponse>(method, { ...params, sessionId: resume }).then(
      (session) => ({ ...session, sessionId: resume }),
      () => undefined,
    ));
  const { sessionId, modes } = resumed || (await connection.request<NewSessionResponse>("session/new", params));
  if (modes && known?.looser.includes(modes.currentModeId) && !(known.variable && around.env[known.variable])) {
    await connection.request("session/set_mode", { sessionId, modeId: known.asking });
  }
  return sessionId;
}
