import type { Agent } from "../protocol/agent.ts";
import type { AssistantMessage, ModelCallOptions, ModelFailure, ModelRequest, Usage } from "../protocol/model.ts";
import type { Settings } from "../protocol/settings.ts";
import type { Consent, Decision, Tool } from "../protocol/tool.ts";

/** A model of your own. */
export interface Model {
  readonly name: string;
  /** In tokens. The history is compacted before it outgrows this. */
  readonly contextWindow: number;
  /** One attempt at one request. The room retries a `transient` failure, and takes a rejection for a `fatal` one. */
  complete(request: ModelRequest, options: ModelCallOptions): Promise<ModelOutcome>;
}

export type ModelOutcome =
  | { ok: true; message: AssistantMessage; usage?: Partial<Usage> /** The output limit cut it short. */; cut?: boolean }
  | { ok: false; failure: ModelFailure };

/** A call that waits for leave. */
export interface Approval extends Consent {
  executor: string;
  /** The command itself, or a verb and its object. */
  title: string;
  /** Aborts once no answer is needed, as after a stop or a redirect. */
  signal: AbortSignal;
}

export type McpServer = {
  /** Its tools that run without asking. "*" is all of them. */
  allow?: string[];
} & (
  | { command: string; args?: string[]; env?: Record<string, string> }
  | { type?: "http" | "sse"; url: string; headers?: Record<string, string> }
);

/** Whatever is left out comes from the settings in `home`, as it does for the `posy` command. */
export interface RoomOptions extends Partial<Pick<Settings, "approve" | "mode" | "delivery" | "guard" | "effort">> {
  /** Opens or resumes this room. Without it, a new one is made. */
  name?: string;
  /** The folder to work in: by default the current one. A room that exists keeps its own. */
  workspace?: string;
  /** Holds the settings and the rooms: by default `POSY_HOME`, or `~/.posy`. */
  home?: string;
  /** Where keys are looked up, and what commands run with: by default `process.env`. */
  env?: Record<string, string | undefined>;
  /** Leave out the user's and the project's instructions, skills, MCP servers and agents. */
  bare?: boolean;
  /** Added to the system prompt of Posy's own executors. */
  instructions?: string;

  /** The executors' model: `provider/id`, an id, or a model of your own. */
  model?: string | Model;
  /** By default a fast one of the same provider, or your own model again. */
  receptionModel?: string | Model;
  /** Any compatible server. Its key, if it needs one, goes in `POSY_API_KEY` in `env`. */
  baseUrl?: string;
  api?: "openai-completions" | "openai-responses" | "anthropic-messages";
  contextWindow?: number;

  /** Given to the executors beside the built-in tools. One with a built-in's name replaces it. */
  tools?: Tool[];
  mcpServers?: Record<string, McpServer>;
  /** Who does the work in place of Posy's own loop: a known agent's name, a command that speaks ACP, or your own. */
  executor?: string | Agent;
  /** More agents, by the names that `executor` and `hire` know them by. */
  agents?: Record<string, string | Agent>;

  /** Answers approvals. Without it, or if it throws, the call is denied. */
  onApproval?(approval: Approval): Decision | Promise<Decision>;
  /** Told of a listener that threw, and of other trouble that stops nothing. By default, `process.emitWarning`. */
  onWarning?(warning: Error): void;
}
