import type { McpServer } from "@agentclientprotocol/sdk";
import type { AgentContext, AgentSession } from "../protocol/agent.ts";
import { messageOf } from "../protocol/errors.ts";
import { connectAcp } from "./acp/index.ts";
import { Calls } from "./calls.ts";
import { CommandProcesses } from "./commands.ts";
import { silentAtStart } from "./failures.ts";
import { withPiArguments } from "./pi/gate.ts";
import { connectPi } from "./pi/index.ts";
import type { Launch } from "./presets.ts";
import { AgentProcess } from "./process.ts";
import { opencodeSetUp } from "./rules/opencode.ts";
import { PATIENCE, type Patience, sessionOf } from "./session.ts";

export interface StartOptions {
  env: NodeJS.ProcessEnv;
  /** An editor's, for the agent to use beside its own. */
  servers?: McpServer[];
  patience?: Patience;
}

export async function startAgent(launch: Launch, context: AgentContext, options: StartOptions): Promise<AgentSession> {
  const { env, servers = [], patience = PATIENCE } = options;
  const setUp = launch.rules ? await opencodeSetUp(launch, env, context, patience.startMs) : { env };

  async function start(launch: Launch, connect: typeof connectAcp): Promise<AgentSession> {
    const agent = new AgentProcess(launch, setUp.env, context);
    const calls = new Calls(context, new CommandProcesses(agent, launch.commandVariable), launch.local);
    const around = { ...setUp, launch, context, agent, calls, servers };
    const deadline = setTimeout(() => agent.end(silentAtStart(launch, patience.startMs)), patience.startMs);
    try {
      return sessionOf(await agent.unlessEnded(connect(around)), around, patience);
    } catch (error) {
      agent.end(messageOf(error));
      throw error;
    } finally {
      clearTimeout(deadline);
    }
  }
  if (launch.protocol === "acp") return start(launch, connectAcp);
  return withPiArguments(context, (more) => start({ ...launch, command: [...launch.command, ...more] }, connectPi));
}
