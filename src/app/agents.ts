import type { McpServer } from "@agentclientprotocol/sdk";
import { type Launch, PRESETS } from "../agents/presets.ts";
import { OWN_SECRET_VARIABLES } from "../models/keys.ts";
import type { Agent, AgentSession } from "../protocol/agent.ts";

export { type InstalledAgent, installedAgents } from "../agents/installed.ts";

const WITHHELD = Object.fromEntries(OWN_SECRET_VARIABLES.map((name) => [name, undefined]));

/** An agent as the settings give it. With no `args`, `command` is a line for the shell. */
export interface AgentProgram {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface AgentOptions {
  /** The user's whole environment: an agent needs its provider's key. */
  env: NodeJS.ProcessEnv;
  /** Commands by the names that the user gave them. These come before the presets. */
  custom?: Record<string, string | AgentProgram>;
  /** An editor's, for the agent to use beside its own. */
  servers?: McpServer[];
}

/** A name of the user's, a preset, or else a command that speaks ACP. What is wrong with it shows when it starts. */
export function findAgent(nameOrCommand: string, { env, custom = {}, servers }: AgentOptions): Agent {
  const title = nameOrCommand.trim();
  const own = new Map(Object.entries(custom)).get(title);
  const preset = own === undefined ? new Map(Object.entries(PRESETS)).get(title.toLowerCase()) : undefined;
  const program: AgentProgram = typeof own === "object" ? own : { command: own ?? title };
  const line = program.args ? ['exec "$0" "$@"', program.command, ...program.args] : [program.command];
  const launch: Launch = preset ?? { title, protocol: "acp", command: ["/bin/sh", "-c", ...line] };
  return {
    async start(context): Promise<AgentSession> {
      const { startAgent } = await import("../agents/start.ts");
      return startAgent(launch, context, {
        env: { ...env, ...WITHHELD, ...program.env },
        servers,
      });
    },
  };
}
