import { isAbsolute } from "node:path";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf, UserError } from "../../protocol/errors.ts";
import type { JournalEvent } from "../../protocol/events.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Room } from "../../state/room.ts";
import { PICKERS, pickersOf } from "./controls.ts";
import { checked, ownMeta, parseSteering, wordsOf } from "./extensions.ts";
import { Session } from "./session.ts";

const FAILED = -32603;
const NOT_FOUND = -32002;

/** The rooms that an editor can reach. A session's id is its room's name. */
export interface Rooms {
  version: string;
  exists(name: string): boolean;
  open(wish: { name?: string; workspace: string; servers: acp.McpServer[] }): Promise<Opened>;
  history(name: string): JournalEvent[];
  list(workspace?: string): acp.SessionInfo[];
}

interface Opened {
  room: Room;
  history: JournalEvent[];
}

/** `posy acp`: serves one client until it hangs up or `signal` aborts, then closes its rooms. */
export async function serveAcp(rooms: Rooms, input: Readable, output: Writable, signal: AbortSignal): Promise<void> {
  const sessions = new Map<string, Session>();
  let wantsReceipts = false;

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
    const known = sessions.get(name ?? "");
    const { room, history } = await plainly(async () =>
      known
        ? { room: known.room, history: rooms.history(known.room.name) }
        : rooms.open({ name, workspace: wish.cwd, servers: wish.mcpServers ?? [] }),
    );
    if (connection.signal.aborted) await room.close();
    const { client } = connection;
    const session = known ?? new Session(room, { client, lags: () => output.writableNeedDrain, wantsReceipts });
    sessions.set(room.name, session);
    session.recall(history, shown);
    // An editor drops updates of a session until it has had the answer that names it.
    setImmediate(() => session.greet());
    return session;
  }
  const settingsOf = ({ room }: Session): { configOptions: acp.SessionConfigOption[] } => ({
    configOptions: pickersOf(room.snapshot().state),
  });

  const stream = acp.ndJsonStream(Writable.toWeb(output), Readable.toWeb(input) as ReadableStream<Uint8Array>, {
    maxMessageBytes: LIMITS.lineBytes,
  });
  const connection: acp.AgentConnection = acp
    .agent({ name: "posy" })
    .onRequest("initialize", ({ params }) => {
      wantsReceipts = ownMeta(params.clientCapabilities?._meta).read === true;
      return introduction(rooms.version);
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
    .onRequest("session/set_config_option", ({ params: { sessionId, configId, value } }) => {
      const session = sessionOf(sessionId);
      if (!Object.hasOwn(PICKERS, configId))
        throw acp.RequestError.invalidParams(undefined, `configId must be one of ${Object.keys(PICKERS).join(", ")}`);
      session.room.send(checked({ type: "configure", [configId]: value }));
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
async function plainly<Value>(work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw new acp.RequestError(FAILED, messageOf(error));
  }
}
