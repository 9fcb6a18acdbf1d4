import type { InitializeResponse, RequestPermissionRequest } from "@agentclientprotocol/sdk";
import type { Surroundings } from "../driver.ts";
import { wantsPerson } from "../rules/claude.ts";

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
  /**
   * The mode in which it asks before it changes things, and those known to be looser. Any other may forbid what the
   * asking mode would let Posy allow, so it is kept. So is one that the user has named in `variable`.
   */
  modes?: { asking: string; looser: string[]; variable?: string };
  /** Whether its own rules want a person to answer a question of its. */
  wantsPerson?(request: RequestPermissionRequest, around: Surroundings): boolean;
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
      modes: { asking: "default", looser: ["acceptEdits", "auto", "bypassPermissions"] },
      wantsPerson,
      sessionMeta: { claudeCode: { emitRawSDKMessages: [{ type: "user" }] } },
    },
  ],
  [
    "@agentclientprotocol/codex-acp",
    {
      wakes: true,
      liveOutput: true,
      modes: {
        asking: "read-only",
        looser: ["workspace-write", "agent", "agent-full-access"],
        variable: "INITIAL_AGENT_MODE",
      },
    },
  ],
  ["gemini-cli", { modes: { asking: "default", looser: ["autoEdit", "yolo"] }, titleIsCommand: true }],
  ["qwen-code", { steering: "pull", modes: { asking: "default", looser: ["auto-edit", "auto", "yolo"] } }],
  [
    "OpenCode",
    {
      steering: "prompt",
      liveOutput: true,
      wantsPerson: ({ toolCall }, { editsWantPerson = false }) => editsWantPerson && toolCall.kind === "edit",
    },
  ],
  // Posy asks before an edit only where its own user's settings or rules say to.
  [
    "posy",
    { tellsRead: true, stopsAll: true, liveOutput: true, wantsPerson: ({ toolCall }) => toolCall.kind === "edit" },
  ],
]);

/** An unknown agent is steered only if it offers that, since a second prompt aborts the turn of some. */
export function mannersOf({ agentInfo, _meta }: InitializeResponse): Manners {
  const offered = Object(_meta?.steering).supported === true;
  return { ...KNOWN.get(agentInfo?.name ?? ""), ...(offered && { steering: "extension" }) };
}
