import type { InitializeResponse } from "@agentclientprotocol/sdk";

/** How an agent behaves where the protocol says nothing. */
export interface Manners {
  /** How words reach it in mid-turn: `_session/steering`, a second prompt, or its own request for them. */
  steering?: "extension" | "prompt" | "pull";
  /** It says when its model gets a message, so nothing has to be inferred. */
  tellsRead?: boolean;
  /** It puts off until the end of the turn what it is sent while it waits for leave. */
  deafWhileAsking?: boolean;
  /** Steering wakes its model while the command runs on. */
  wakes?: boolean;
  liveOutput?: boolean;
  /** The mode in which it asks before it changes things. */
  askingMode?: string;
  /** It gives a command only as the call's title. */
  titleIsCommand?: boolean;
  /** It is Posy, which can be told to stop everything. */
  stopsAll?: boolean;
  sessionMeta?: Record<string, unknown>;
}

/** By the name that each gives itself, so that they hold however it is started, over ssh too. */
const KNOWN = new Map<string, Manners>([
  [
    "@agentclientprotocol/claude-agent-acp",
    {
      tellsRead: true,
      deafWhileAsking: true,
      liveOutput: true,
      askingMode: "default",
      sessionMeta: { claudeCode: { emitRawSDKMessages: [{ type: "user" }] } },
    },
  ],
  ["@agentclientprotocol/codex-acp", { wakes: true, liveOutput: true }],
  ["gemini-cli", { askingMode: "default", titleIsCommand: true }],
  ["qwen-code", { steering: "pull", askingMode: "default" }],
  ["OpenCode", { steering: "prompt", liveOutput: true }],
  ["posy", { tellsRead: true, stopsAll: true, liveOutput: true }],
]);

/** An unknown agent is steered only if it offers that, since a second prompt aborts the turn of some. */
export function mannersOf({ agentInfo, _meta }: InitializeResponse): Manners {
  const offered = Object(_meta?.steering).supported === true;
  return { ...KNOWN.get(agentInfo?.name ?? ""), ...(offered && { steering: "extension" }) };
}
