import type { StepId } from "./ids.ts";
import type { ToolSpec } from "./model.ts";

/** Things a command does that a user may forbid by name. */
export type Deed = "push" | "commit" | "merge" | "delete" | "publish" | "deploy" | "install" | "migrate" | "restart";

/** Why a call needs the user's leave. */
export interface Consent {
  /** `edit` is a change to a file inside the workspace, which `--approve edits` lets through. */
  kind: "edit" | "command" | "outside";
  /** Completes "This call needs approval because it ...". */
  reason: string;
  /** The same for a user who reads Chinese. */
  reasonInChinese?: string;
  /** What "always allow" would remember. The call is let through once all are granted; if empty, it always asks. */
  grants: string[];
  /** The diff, for a call that changes a file. */
  preview?: string;
}

export const DECISIONS = ["once", "always", "deny"] as const;
export type Decision = (typeof DECISIONS)[number];

/** Work on the room itself, which the core carries out in place of the tool. */
export type RoomRequest =
  | { kind: "ask"; question: string }
  | { kind: "subagent"; name: string; task: string }
  | { kind: "wait"; job: StepId; seconds: number }
  | { kind: "kill"; job: StepId };

/** What the core must know of a call before it starts. */
export interface CallTraits {
  /** The command itself, or a verb and its object: `Edit src/a.ts`. */
  title: string;
  /** False only when the call is proven read-only. */
  changes: boolean;
  consent?: Consent;
  /** `cancel` may be ended midway. `block`, the default, is always left to finish. */
  interrupt?: "cancel" | "block";
  /** It can be frozen, and can move to the background. */
  detachable?: boolean;
  /** It starts in the background. */
  background?: boolean;
  deeds?: Deed[];
  request?: RoomRequest;
}

export interface CallContext {
  step: StepId;
  workspace: string;
  /** Aborts when the call is cancelled. Only a tool whose interrupt behaviour is `cancel` sees that. */
  signal: AbortSignal;
  /** The listener is told whenever the call is frozen or thawed, and at once if it is frozen already. */
  onFreeze(listener: (frozen: boolean) => void): void;
  /** Reports the latest few kilobytes of output, replacing the last report. */
  output(tail: string): void;
  /** Reports how much of the whole call is done, from 0 to 1, or that this is no longer known. */
  progress(fraction: number | undefined): void;
}

/** One change to a file. `before` and `after` name stored versions of it, and a new file has no `before`. */
export interface FileEdit {
  path: string;
  before?: string;
  after: string;
}

export interface ToolResult {
  text: string;
  failed?: boolean;
  /** The abort cut the work short. A cancelled call that had finished anyway leaves this out. */
  interrupted?: boolean;
  /** A unified diff of what changed, for screens. The model is not shown it. */
  diff?: string;
  /** What `/undo` needs. */
  edit?: FileEdit;
}

/** A rejection from either method becomes the call's failed result, so its message is written for the model. */
export interface Tool {
  readonly spec: ToolSpec;
  /** Checks the arguments and describes the call, just before it would start. Changes nothing. */
  inspect(args: unknown, workspace: string): Promise<CallTraits>;
  /** Settles once the work has really ended. A tool whose traits hold a `request` has no `run`. */
  run?(args: unknown, context: CallContext): Promise<ToolResult>;
}

/** Stands in for a provider's key in all that is stored or shown to a model. */
export const REDACTED_KEY = "[key hidden by Posy]";
