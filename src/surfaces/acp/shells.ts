import type { RoomEvent } from "../../protocol/events.ts";
import type { RemarkId } from "../../protocol/ids.ts";
import type { CallItem } from "../../views/transcript.ts";

/** The user's own `!command`s as calls, since nothing else in an editor's thread can show output that changes. */
export class Shells {
  readonly #open = new Map<RemarkId, CallItem>();

  /** The call that the event changes. The last is the reply, which holds the whole output. */
  take(event: RoomEvent): CallItem | undefined {
    if (event.type === "shell-started") {
      const { remark, step, executor, command, at } = event;
      const call = { step, executor, title: `!${command}`, text: "", startedAt: at };
      this.#open.set(remark, { kind: "call", index: 0, version: 0, at, state: "running", ...call });
      return this.#open.get(remark);
    }
    if (event.type === "output") {
      const call = [...this.#open.values()].find(({ step }) => step === event.step);
      return call && Object.assign(call, { text: event.tail });
    }
    if (event.type !== "shell-ended" && event.type !== "reply") return undefined;
    const call = this.#open.get(event.remark);
    if (!call) return undefined;
    if (event.type === "shell-ended") {
      call.state = event.outcome === "done" ? "done" : "failed";
      return undefined;
    }
    this.#open.delete(event.remark);
    return Object.assign(call, { text: event.text });
  }
}
