import type { Usage } from "./model.ts";

/** Someone else's agent, put to work as an executor. Posy keeps its inbox; the agent only takes turns. */
export interface Agent {
  /** Called before its first turn, and again after it has died. A rejection's message is shown to the user. */
  start(context: AgentContext): Promise<AgentSession>;
}

export interface AgentContext {
  workspace: string;
  /** The `id` of the session that this executor last had, if it is to be taken up again. */
  resume?: string;
  /** Aborts when the agent is dismissed, perhaps while it starts: end all that it runs. */
  signal: AbortSignal;
  report(report: AgentReport): void;
  /** Asks leave to start a call, in place of reporting it. On true the call counts as running. */
  ask(call: AgentCall): Promise<boolean>;
}

/** An optional method is an ability: Posy picks the best way to carry out an act from those that are there. */
export interface AgentSession {
  /** If this is not the `resume` that was asked for, the first prompt begins with a record of the work so far. */
  id?: string;
  /** It reports a command's output while the command runs. */
  liveOutput?: boolean;
  /** Takes one turn, and settles when that is over, cancelled or not. Never called during another. */
  prompt(message: AgentMessage): Promise<Usage | undefined>;
  /** Ends the turn. Whatever is still unread must be dropped: Posy sends it again. */
  cancel(): void;
  /** Takes words during a turn, to read at the next boundary. */
  steer?(message: AgentMessage): void;
  /** Ends one running call, and lets the turn go on. */
  cancelCall?(id: string): void;
  /** Moves a running call to the background, and lets the turn go on. */
  background?(id: string): void;
  /** Ends a call that is in the background. */
  endJob?(id: string): void;
  /** Holds the agent and its commands still, or lets them go on. */
  freeze?(frozen: boolean): void;
}

export interface AgentMessage {
  text: string;
  /** Base64. */
  images?: { mediaType: string; data: string }[];
  /** Call it once the words are in the model's conversation. A prompt also counts as read at its first call, or its end. */
  read(): void;
  /** Call it if there is no telling whether they got there, so that the agent is warned of a repeat. */
  unsure(): void;
}

export interface AgentCall {
  /** The agent's own id for it. */
  id: string;
  /** The command itself, or a verb and its object. */
  title: string;
  /** A shell command is judged by the same rules as Posy's own. Anything `other` is taken to change things. */
  kind: "command" | "read" | "edit" | "other";
  /** The files that it reads or edits. */
  paths?: string[];
  /** The agent's own rules want a person to allow it, so only `--approve all` answers for them. */
  wantsPerson?: boolean;
  diff?: string;
}

export type AgentReport =
  /** The next piece of what the agent says. */
  | { type: "text"; text: string }
  | { type: "call"; call: AgentCall }
  /** The latest few kilobytes of a call's output, and how much of it is done, from 0 to 1. */
  | { type: "output"; id: string; tail: string; progress?: number }
  /** A `backgrounded` call lives on as a job, until a second result. */
  | {
      type: "result";
      id: string;
      outcome: "done" | "failed" | "interrupted" | "backgrounded";
      text: string;
      diff?: string;
    }
  /** Something that the user should know, such as a command that could not be ended. */
  | { type: "news"; text: string }
  /** It has died. */
  | { type: "gone"; reason: string };

/** What the journal keeps of a session's methods. */
export interface Abilities {
  steer: boolean;
  cancelStep: boolean;
  background: boolean;
  endJob: boolean;
  freeze: boolean;
  liveOutput: boolean;
}

/** How a remark is brought to an agent that is at work. */
export type Way = "steered" | "waits" | "interrupted" | "step-cancelled" | "backgrounded";

/** Names Posy's own executor where an agent could be named. */
export const BUILT_IN = "posy";
