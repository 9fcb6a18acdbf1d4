import type { AgentContext, AgentSession } from "../protocol/agent.ts";
import { UserError } from "../protocol/errors.ts";
import type { Launch } from "./presets.ts";

export async function startAgent(launch: Launch, _env: NodeJS.ProcessEnv, _: AgentContext): Promise<AgentSession> {
  throw new UserError(`This build has no adapter for ${launch.title}.`);
}
