import type { Agent, AgentCall } from "../protocol/agent.ts";
import type { JournalEvent } from "../protocol/events.ts";
import type { Model } from "../protocol/model.ts";
import type { Changes, Journal, Triage, Worktrees } from "../protocol/ports.ts";
import type { Role } from "../protocol/settings.ts";
import type { CallTraits, Tool } from "../protocol/tool.ts";
import type { Reception } from "../state/room.ts";

export interface Agents {
  find(name: string): Agent;
  /** Never rejects. */
  inspect(call: AgentCall, workspace: string): Promise<CallTraits>;
}

/** The concrete parts that a room runs on. */
export interface Ports {
  journal: Journal<JournalEvent>;
  /**
   * A decision model settles doubt in reception's place. With no model of its own, reception answers only from live
   * state, and with neither, doubt takes the reversible path at once.
   */
  models: { executor: Model; reception?: Model; decision?: Model };
  /** Finds the model that the user asks for by name. Without it, the room's models are fixed. */
  catalog?: { server?: string; find(role: Role, name: string): Promise<Model> };
  tools: Tool[];
  agents: Agents;
  changes: Changes;
  triage: Triage;
  reception: Reception;
  worktrees: Worktrees;
  /** Never stored, and never shown to a model or a surface. */
  keys: string[];
}
