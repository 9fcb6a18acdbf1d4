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
import { PATIENCE, type Patience, sessionOf } from "./session.ts";

export function startAgent(
  launch: Launch,
  env: NodeJS.ProcessEnv,
  context: AgentContext,
  patience: Patience = PATIENCE,
): Promise<AgentSession> {
  async function start(launch: Launch, connect: typeof connectAcp): Promise<AgentSession> {
    const agent = new AgentProcess(launch, env, context);
    const calls = new Calls(context, new CommandProcesses(agent, launch.commandVariable), launch.local);
    const around = { launch, context, agent, calls };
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
