import type { JournalEvent } from "../../src/protocol/events.ts";
import type { Settings } from "../../src/protocol/settings.ts";
import type { CallTraits } from "../../src/protocol/tool.ts";
import type { Act, Cue, Verdict } from "../../src/protocol/verdict.ts";
import { receiptOf } from "../../src/views/receipt.ts";
import { CoreRoom, command } from "../support/core-room.ts";

export { command };

export const sure = (kind: Act["kind"], more: Partial<Act> = {}, cue?: Cue): Verdict => ({
  acts: [{ kind, ...more }],
  sure: true,
  by: "rules",
  cue,
});
export const unsure = (kind: Act["kind"], more: Partial<Act> = {}): Verdict => ({ ...sure(kind, more), sure: false });
export const STOP = sure("stop", { scope: "session" }, "stop-word");
export const PAUSE = sure("stop", { scope: "pause" }, "stop-word");
export const CONTINUE = sure("supplement", {}, "continue");
export const NEVER_MIND = sure("supplement", {}, "never-mind");

export const ask = (question: string) =>
  command("Ask", { changes: false, detachable: false, request: { kind: "ask", question } });
export const subagent = (name: string, more: Partial<CallTraits> = {}) =>
  command(`Subagent ${name}`, { request: { kind: "subagent", name, task: `work of ${name}` }, ...more });
export const needsApproval = (title: string, ...grants: string[]) =>
  command(title, { consent: { kind: "command", reason: "may change things", grants } });

/** A core room with the shorthands that make a test read as a script. */
export class Stage extends CoreRoom {
  #told = 0;

  /** Answers the executor's open request: with calls, or with its final words. */
  model(answer: string | (string | CallTraits)[], executor = "main", tokens = 0) {
    const step = this.state.executors.get(executor)?.request?.id;
    if (!step) throw new Error(`${executor} has no open request`);
    this.respond(
      step,
      typeof answer === "string" ? answer : answer.map((call) => (typeof call === "string" ? command(call) : call)),
      tokens,
    );
  }

  fails(kind: "transient" | "overflow" | "fatal", retryAfterMs?: number, executor = "main") {
    this.refuse(this.state.executors.get(executor)?.request?.id ?? "", {
      kind,
      message: `a ${kind} failure`,
      retryAfterMs,
    });
  }

  stepOf(title: string) {
    const call = [...this.state.calls.values()].find(({ traits }) => traits?.title === title);
    if (!call) throw new Error(`no call "${title}" is open`);
    return call.id;
  }

  tool = (title: string) => this.running.get(this.stepOf(title));
  finish = (title: string, text?: string) => this.end(this.stepOf(title), text);
  slash = (text: string) => this.say(text, sure("question"));
  receipt = (id: string) => receiptOf(this.state.remarks.get(id) as never, this.state);
  replies = (id: string) =>
    this.journal.flatMap((event) => (event.type === "reply" && event.remark === id ? [event.text] : []));
  events = <Type extends JournalEvent["type"]>(type: Type) =>
    this.journal.filter((event) => event.type === type) as (JournalEvent & { type: Type })[];

  /** What the executor's model was last shown, from one role. */
  shown(role: "user" | "tool" = "user", executor = "main") {
    const { messages = [] } = this.sent.findLast((sent) => sent.executor === executor && !sent.compacts)?.request ?? {};
    return messages.flatMap((message) => (message.role === role ? [message.text] : [])).join("\n");
  }

  /** The events since the last look, a line each. */
  transcript() {
    const fresh = this.journal.slice(this.#told);
    this.#told = this.journal.length;
    return fresh.flatMap((event) => lineOf(event) ?? []).join("\n");
  }
}

function lineOf(event: JournalEvent) {
  if (
    ["accepted", "triaged", "receipt", "call-opened", "inspected", "briefed", "stopping", "stopped"].includes(
      event.type,
    )
  )
    return undefined;
  const { type, executor, step, entry, entries, title, outcome, cause, latch, text } = event as unknown as Record<
    string,
    never
  >;
  const about = entry as { id: string; timing: string } | undefined;
  const parts = [
    executor,
    type,
    step,
    about?.id,
    about?.timing,
    entries,
    title,
    outcome,
    cause,
    (latch as { kind: string } | undefined)?.kind,
  ];
  return [...parts, type === "reply" ? text : undefined].filter(Boolean).join(" ");
}

/** A room whose `main` has been given a task and has answered with these calls. */
export function working(calls: (string | CallTraits)[], settings: Partial<Settings> = {}) {
  const room = new Stage(settings);
  room.say("build the project", sure("delegate"));
  room.model(calls);
  room.transcript();
  return room;
}

export const count = (text: string, part: string) => text.split(part).length - 1;
