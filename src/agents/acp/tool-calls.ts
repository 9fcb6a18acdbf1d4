import type { RequestPermissionRequest, RequestPermissionResponse, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Surroundings } from "../driver.ts";
import type { Call } from "../open-call.ts";
import { commandOf, describe, isBackground, textOf } from "./describe.ts";
import type { Manners } from "./manners.ts";

/** Some agents never say that a call has started, and some say so before they ask. This long with no question, it has. */
const UNASKED_MS = 100;

interface Known {
  tool: ToolCallUpdate;
  background: boolean;
  /** It has been reported or asked about. */
  told: boolean;
  timer?: NodeJS.Timeout;
}

/** Puts each call together from the pieces in which ACP sends it. */
export class ToolCalls {
  readonly #around: Surroundings;
  readonly #manners: Manners;
  /** The turn's unfinished calls, oldest first. */
  readonly #known = new Map<string, Known>();
  readonly #finished = new Set<string>();

  constructor(around: Surroundings, manners: Manners) {
    this.#around = around;
    this.#manners = manners;
  }

  get unfinished(): number {
    return this.#known.size;
  }

  /** `first` is set for a `tool_call`, whose id may have been used before. */
  update(update: ToolCallUpdate, first: boolean): void {
    const { calls } = this.#around;
    const id = update.toolCallId;
    if (first && !calls.has(id) && !calls.cancelled && update.status !== "failed") this.#finished.delete(id);
    if (this.#finished.has(id) || (!this.#known.has(id) && !first)) {
      this.updateJob(update);
      return;
    }
    const known = this.#merge(update);
    const over = isOver(update) || isDetached(update);
    if (this.#output(update, known) || over) this.#tell(known);
    if (over) {
      this.#known.delete(id);
      this.#finished.add(id);
      const ending = {
        failed: hasFailed(update),
        text: textOf(update),
        background: known.background || isDetached(update),
      };
      calls.finish(id, { ...ending, diff: this.#describe(known).diff });
    }
    this.#expectStarts();
  }

  /** A call of an earlier turn, which may live on as a job. */
  updateJob(update: ToolCallUpdate): void {
    this.#output(update);
    if (isOver(update) || update._meta?.terminal_exit) {
      this.#around.calls.finish(update.toolCallId, { failed: hasFailed(update), text: textOf(update) });
    }
  }

  /** Leave is only ever given for the one call: what the user allows for good is Posy's to remember. */
  async ask(request: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const { toolCall, options } = request;
    const { calls } = this.#around;
    const known = this.#merge(toolCall);
    known.told = true;
    this.#finished.delete(toolCall.toolCallId);
    const call = this.#describe(known);
    const allowed = await calls.ask({ ...call, wantsPerson: this.#manners.wantsPerson?.(request, this.#around) });
    if (!allowed) {
      this.#known.delete(toolCall.toolCallId);
      this.#finished.add(toolCall.toolCallId);
    }
    const option = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
    if (!option || calls.cancelled) return { outcome: { outcome: "cancelled" } };
    return { outcome: { outcome: "selected", optionId: option.optionId } };
  }

  /** Reports what may be running though it has not been reported yet, so that a cancel does not miss it. */
  flush(): void {
    for (const known of this.#known.values()) if (known.timer) this.#tell(known);
  }

  endTurn(): void {
    this.flush();
    this.#known.clear();
    this.#finished.clear();
  }

  #merge(update: ToolCallUpdate): Known {
    const known = this.#known.get(update.toolCallId) ?? { tool: update, background: false, told: false };
    const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    const diffs = known.tool.content?.filter(({ type }) => type === "diff") ?? [];
    known.tool = { ...known.tool, ...Object.fromEntries(given) };
    // The result of an edit often replaces its diff with a line of text.
    if (diffs.length > 0 && !update.content?.some(({ type }) => type === "diff")) known.tool.content = diffs;
    known.background ||= isBackground(update);
    this.#known.set(update.toolCallId, known);
    return known;
  }

  #output(update: ToolCallUpdate, known?: Known): boolean {
    const { terminal_output_delta: delta, terminal_output: whole } = update._meta ?? {};
    const snapshot = (update.status ?? known?.tool.status) === "in_progress" ? textOf(update) : "";
    const text = Object(delta ?? whole).data ?? snapshot;
    if (typeof text !== "string" || text === "") return false;
    if (known) this.#tell(known);
    this.#around.calls.output(update.toolCallId, text, !delta);
    return true;
  }

  /** Of the calls that are merely pending, only the oldest can be running, and only once its input is there. */
  #expectStarts(): void {
    for (const [index, known] of [...this.#known.values()].entries()) {
      const { status, kind, rawInput } = known.tool;
      const writingInput = kind === "execute" && rawInput !== undefined && commandOf(known.tool) === undefined;
      if (known.told || (status !== "in_progress" && (index > 0 || writingInput))) continue;
      known.timer ??= setTimeout(() => this.#tell(known), UNASKED_MS);
    }
  }

  #tell(known: Known): void {
    clearTimeout(known.timer);
    if (known.told || this.#around.agent.life.aborted) return;
    known.told = true;
    this.#around.calls.start(this.#describe(known));
  }

  #describe({ tool }: Known): Call {
    return describe(tool, this.#around.context.workspace, this.#manners);
  }
}

function isOver({ status }: ToolCallUpdate): boolean {
  return status === "completed" || status === "failed";
}

function isDetached({ _meta }: ToolCallUpdate): boolean {
  return Object(_meta?.posy).state === "backgrounded";
}

function hasFailed({ status, _meta }: ToolCallUpdate): boolean {
  return status === "failed" || Boolean(Object(_meta?.terminal_exit).exit_code);
}
