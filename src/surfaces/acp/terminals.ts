import type { ToolCall } from "@agentclientprotocol/sdk";
import type { StepId } from "../../protocol/ids.ts";
import { outputOf } from "../../views/call.ts";
import type { CallItem } from "../../views/transcript.ts";
import { printable } from "../printable.ts";

/** Home, then clear the screen and what has scrolled off it. */
const CLEAR = "\x1b[H\x1b[2J\x1b[3J";

/** Zed shows a command's output only in a terminal, which an agent fills through `_meta` if the editor asks for that. */
export class Terminals {
  /** What each open terminal holds. */
  readonly #shown = new Map<StepId, string>();

  /** Moves a command's output from the update's content to its terminal. Any other call's update is left as it is. */
  fill<Update extends Omit<ToolCall, "title">>(update: Update, item: CallItem): Update {
    const { step: terminal_id, state, text } = item;
    const opens = update.kind === "execute";
    const before = opens ? "" : this.#shown.get(terminal_id);
    if (before === undefined) return update;

    const isOver = update.status === "completed" || update.status === "failed";
    const output = printable(outputOf(item));
    if (isOver) this.#shown.delete(terminal_id);
    else this.#shown.set(terminal_id, output);
    const _meta: Record<string, unknown> = { ...update._meta, ...(opens && { terminal_info: { terminal_id } }) };
    if (item.startedAt === undefined) return { ...update, _meta };

    // Only the latest output is known, so once its start has moved on the terminal is drawn afresh.
    const data = output.startsWith(before) ? output.slice(before.length) : CLEAR + output;
    if (data !== "") _meta.terminal_output = { terminal_id, data };
    if (isOver) {
      const failure = Number(/\[Exit code (\d+)\]$/.exec(text)?.[1] ?? 1);
      _meta.terminal_exit = { terminal_id, exit_code: state === "done" ? 0 : failure };
    }
    return { ...update, content: [{ type: "terminal", terminalId: terminal_id }], _meta };
  }
}
