import { isAbsolute } from "node:path";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf, UserError } from "../../protocol/errors.ts";
import type { JournalEvent } from "../../protocol/events.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { ownMeta, parseSteering, wordsOf } from "./extensions.ts";
import { type Opened, Session } from "./session.ts";

const FAILED = -32603;
const NOT_FOUND = -32002;

/** The rooms that an editor can reach. A session's id is its room's name. */
export interface Rooms {
  exists(name: string): boolean;
  open(wish: { name?: string; workspace: string; servers: acp.McpServer[] }): Promise<Opened>;
  history(name: string): JournalEvent[];
  list(workspace?: string): acp.SessionInfo[];
}

export interface AcpOptions {
  version: string;
  /** A prompt ends once it is heard, and the work is reported outside any turn. */
  detached: boolean;
  signal: AbortSignal;
}

/** `posy acp`: serves one client until it hangs up or `signal` aborts, then closes its rooms. */
export async function serveAcp(rooms: Rooms, input: Readable, output: Writable, options: AcpOptions): Promise<void> {
  const { version, detached, signal } = options;
  const sessions = new Map<string, Session>();
  const wishes = { wantsReceipts: false, wantsTerminals: false };

  const sessionOf = (id: string): Session => {
    const session = sessions.get(id);
    if (session) return session;
    throw new acp.RequestError(NOT_FOUND, `No session ${JSON.stringify(id)} is open. Load it, or start a new one.`);
  };

  async function open(
    wish: Omit<acp.ResumeSessionRequest, "sessionId">,
    name?: string,
    shown = false,
  ): Promise<Session> {
    if (!isAbsolute(wish.cwd)) throw acp.RequestError.invalidParams(undefined, "cwd must be an absolute path");
    if (name !== undefined && !rooms.exists(name))
      throw new acp.RequestError(NOT_FOUND, `There is no room ${JSON.stringify(name)}. To list them, run: posy rooms`);
    let session = sessions.get(name ?? "");
    if (session) session.recall(rooms.history(session.room.name), shown);
    else {
      const opened = await rooms.open({ name, workspace: wish.cwd, servers: wish.mcpServers ?? [] }).catch(plainly);
      const { room, history } = opened;
      if (connection.signal.aborted) await room.close();
      const editor = { client: connection.client, lags: () => output.writableNeedDrain, ...wishes, detached };
      session = new Session(opened, editor);
      sessions.set(room.name, session);
      session.recall(history, shown);
    }
    // An editor drops updates of a session until it has had the answer that names it.
    setImmediate(() => session.greet());
    return session;
  }
  const settingsOf = ({ pickers }: Session): acp.SetSessionConfigOptionResponse => ({
    configOptions: pickers.options(),
  });

  const stream = acp.ndJsonStream(Writable.toWeb(output), Readable.toWeb(input) as ReadableStream<Uint8Array>, {
    maxMessageBytes: LIMITS.lineBytes,
  });
  const connection: acp.AgentConnection = acp
    .agent({ name: "posy" })
    .onRequest("initialize", ({ params }) => {
      const meta = params.clientCapabilities?._meta;
      wishes.wantsReceipts = ownMeta(meta).read === true;
      // A client that knows Posy takes the plain text, which needs no terminal to read it.
      wishes.wantsTerminals = meta?.terminal_output === true && meta.posy === undefined;
      return introduction(version);
    })
    .onRequest("session/new", async ({ params }) => {
      const session = await open(params);
      return { sessionId: session.room.name, ...settingsOf(session) };
    })
    .onRequest("session/load", async ({ params }) => settingsOf(await open(params, params.sessionId, true)))
    .onRequest("session/resume", async ({ params }) => settingsOf(await open(params, params.sessionId)))
    .onRequest("session/list", ({ params }) => ({ sessions: rooms.list(params.cwd ?? undefined) }))
    .onRequest("session/close", async ({ params: { sessionId } }) => {
      const session = sessionOf(sessionId);
      sessions.delete(sessionId);
      await session.close();
      return {};
    })
    .onRequest("session/set_config_option", async ({ params: { sessionId, configId, value } }) => {
      const session = sessionOf(sessionId);
      await session.pickers.pick(configId, value);
      return settingsOf(session);
    })
    .onRequest("session/prompt", async ({ params }) => ({
      stopReason: await sessionOf(params.sessionId).prompt(wordsOf(params)),
    }))
    .onRequest("_session/steering", parseSteering, async ({ params }) => {
      const session = sessionOf(params.sessionId);
      const { inTurn } = session;
      if (!inTurn && params._meta?.steering?.idleBehavior === "promptRequired")
        return { outcome: "promptRequired", reason: "noRunningTurn" };
      const remark = await session.steer(wordsOf(params));
      return { outcome: inTurn ? "injected" : "startedNewTurn", _meta: { posy: { remark } } };
    })
    .onNotification("session/cancel", ({ params }) =>
      sessions.get(params.sessionId)?.cancel(ownMeta(params._meta).withdrawUnread === true),
    )
    .connect(stream);

  signal.addEventListener("abort", () => connection.close());
  await connection.closed;
  await Promise.all([...sessions.values()].map((session) => session.close()));
  if (connection.signal.reason instanceof acp.MessageTooLargeError)
    throw new UserError(
      `A message was over ${LIMITS.lineBytes / 2 ** 20} MB. Name a large file instead of attaching it.`,
    );
}

function introduction(version: string): acp.InitializeResponse {
  return {
    protocolVersion: acp.PROTOCOL_VERSION,
    agentInfo: { name: "posy", title: "Posy", version },
    agentCapabilities: {
      loadSession: true,
      promptCapabilities: { image: true, embeddedContext: true },
      mcpCapabilities: { http: true, sse: true },
      sessionCapabilities: { list: {}, resume: {}, close: {} },
    },
    authMethods: [],
    _meta: { steering: { supported: true }, posy: { read: true } },
  };
}

/** Editors show an error's message, where the SDK would put only "Internal error". */
function plainly(error: unknown): never {
  throw new acp.RequestError(FAILED, messageOf(error));
}
