import type { McpServer } from "@agentclientprotocol/sdk";
import type { AgentContext, AgentMessage } from "../protocol/agent.ts";
import type { Usage } from "../protocol/model.ts";
import type { Calls } from "./calls.ts";
import type { Launch } from "./presets.ts";
import type { AgentProcess } from "./process.ts";

/** What one protocol has to supply. Processes, deadlines and results are looked after around it. */
export interface Driver {
  id: string | undefined;
  liveOutput: boolean;
  /** Settles when the agent says that the turn is over. */
  run(message: AgentMessage): Promise<Usage | undefined>;
  /** Asks it to end the turn, and to drop what it has not read. */
  abort(): void;
  /** Reports the calls that it has been holding back, so that a cancel misses none. */
  flush?(): void;
  steer?(message: AgentMessage): void;
  /** Asks it to end all that it runs in the background. */
  endJobs?: () => void;
  /** Asks for any answer at all. Only for an agent that is known to answer in mid-turn. */
  ping?(): void;
}

export interface SetUp {
  env: NodeJS.ProcessEnv;
  /** The user's rules for the agent say to ask before some edits, so no rule of Posy's may grant one. */
  editsWantPerson?: boolean;
}

export interface Surroundings extends SetUp {
  launch: Launch;
  context: AgentContext;
  agent: AgentProcess;
  calls: Calls;
  /** An editor's. */
  servers: McpServer[];
}
