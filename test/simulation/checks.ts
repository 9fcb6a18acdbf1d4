import { nextDeadline } from "../../src/core/index.ts";
import type { Input } from "../../src/core/io.ts";
import type { Output } from "../../src/core/transition.ts";
import type { JournalEvent } from "../../src/protocol/events.ts";
import { callsOf, type Message, type ModelRequest } from "../../src/protocol/model.ts";
import type { CallTraits } from "../../src/protocol/tool.ts";
import type { Act, Verdict } from "../../src/protocol/verdict.ts";
import { replay } from "../../src/state/evolve.ts";
import type { CoreRoom } from "../support/core-room.ts";

export class Violation extends Error {}

function ensure(holds: unknown, rule: string, detail = ""): void {
  if (!holds) throw new Violation(`${rule}${detail && `: ${detail}`}`);
}

const asks = ({ kind }: Act) => kind === "question" || kind === "status";
const canonical = (value: object) =>
  JSON.stringify(Object.entries(value).map(([key, item]) => [key, item instanceof Map ? [...item] : item]));

/** Watches every transition. It keeps its own books from events and effects, and borrows none of the core's rules. */
export class Checks {
  #room: CoreRoom;
  #parents = new Map<string, string>();
  #calls = new Map<
    string,
    { executor: string; traits?: CallTraits; started?: boolean; job?: boolean; approved?: boolean; outside?: boolean }
  >();
  #lastRequest = new Map<string, ModelRequest>();
  /** Per remark: the calls open when it was said, its last verdict, and the inboxes that it is in or was read from. */
  #remarks = new Map<
    string,
    {
      /** Its words hold this mark, edited or not. */
      mark: string;
      number: number;
      openCalls: string[];
      verdict?: Verdict;
      unread: Set<string>;
      read: Set<string>;
      settled?: boolean;
      gone?: boolean;
    }
  >();
  #undecided = new Set<string>();
  #prohibitions = new Map<string, Set<string>>();
  #voided = new Set<string>();
  /** Executors that must start nothing, each with the first remark number that could release it. */
  #halted = new Map<string, number>();
  #expectNoEffect = false;
  /** An outside agent is telling what it does without having asked. */
  #unasked = false;
  /** Executors that have had cause to cancel their agent's prompt since it began. */
  #mayBreakIn = new Set<string>();

  constructor(room: CoreRoom) {
    this.#room = room;
    room.watch = (input, output) => this.#transition(input, output);
  }

  beforeRemark(text: string, { sure, acts, cue }: Verdict) {
    const { seat, settings, executors } = this.#room.state;
    const atReception =
      !seat &&
      settings.mode !== "queue" &&
      !text.startsWith("@") &&
      ![...executors.values()].some(({ question, agent }) => question || agent);
    this.#expectNoEffect = atReception && sure && !cue && acts.every(asks);
  }

  #transition(input: Input, { events, urgent, effects }: Output) {
    const { state, now } = this.#room;
    if (this.#expectNoEffect) {
      const touched =
        events.find((event) => "executor" in event) ??
        [...urgent, ...effects].find(({ type }) => type !== "answer" && type !== "refuse");
      ensure(!touched, "a question causes no executor effect", touched?.type);
      this.#expectNoEffect = false;
    }

    const command = input.type === "command" ? input.command : undefined;
    const stops: Act[] = command?.type === "stop" ? [{ kind: "stop", ...command, scope: command.scope }] : [];
    for (const event of events) {
      const verdict =
        event.type === "receipt"
          ? this.#remarks.get(event.remark)?.verdict
          : event.type === "triaged"
            ? event.verdict
            : undefined;
      if (verdict?.sure) stops.push(...verdict.acts.filter(({ kind }) => kind === "stop"));
      if (verdict?.cue === "never-mind") stops.push({ kind: "stop", scope: "turn" });
    }
    if (command && ["continue", "promote", "overrule"].includes(command.type)) this.#halted.clear();
    if (command?.type === "stop" && command.scope !== "step")
      this.#halt(command.target, command.scope, this.#remarks.size + 1);
    if (input.type === "open")
      for (const { executor } of this.#calls.values()) this.#halt(executor, "session", this.#remarks.size + 1);

    this.#unasked =
      input.type === "agent" && (input.input.kind === "speaks" || (input.input.kind === "call" && !input.input.asks));
    for (const event of events) this.#event(event, stops);
    for (const effect of effects) {
      if (effect.type !== "request") continue;
      const started = events.find((event) => event.type === "request-started" && event.step === effect.step);
      if (started?.type === "request-started" && !started.compaction) this.#request(started.executor, effect.request);
    }
    for (const effect of urgent) {
      const call = effect.type === "abort" ? this.#calls.get(effect.step) : undefined;
      ensure(!call || call.traits?.interrupt === "cancel", "a tool that blocks is never aborted");
    }
    ensure((nextDeadline(state) ?? Number.POSITIVE_INFINITY) > now, "nothing that is due is left undone");
  }

  #descends(executor: string | undefined, from: string): boolean {
    return executor !== undefined && (executor === from || this.#descends(this.#parents.get(executor), from));
  }

  #halt(target: string | undefined, scope: Act["scope"], from: number) {
    for (const name of ["main", "alice", "bob", ...this.#room.state.executors.keys()]) {
      const isSubagent = this.#parents.has(name) || this.#room.state.executors.get(name)?.serves !== undefined;
      const spared = scope === "turn" && isSubagent && name !== target;
      const exists = this.#room.state.executors.has(name);
      if (exists && !spared && (target === undefined || this.#descends(name, target))) this.#halted.set(name, from);
    }
  }

  #release(number: number) {
    for (const [name, from] of this.#halted) if (number >= from) this.#halted.delete(name);
  }

  #event(event: JournalEvent, stops: Act[]) {
    const call = "step" in event ? this.#calls.get(event.step) : undefined;
    const remark = "remark" in event ? this.#remarks.get(event.remark ?? "") : undefined;
    switch (event.type) {
      case "accepted":
        this.#remarks.set(event.remark, {
          mark: `<${this.#remarks.size + 1}>`,
          number: this.#remarks.size + 1,
          openCalls: [...this.#calls.keys()],
          unread: new Set(),
          read: new Set(),
        });
        break;
      case "triaged":
        Object.assign(remark ?? {}, { verdict: event.verdict, settled: false });
        this.#undecided.add(event.remark);
        break;
      case "receipt":
        if (remark) this.#routed(event.remark, remark);
        break;
      case "edited":
      case "withdrawn":
      case "overruled":
        if (event.type === "edited") {
          if (!event.scene) break;
          Object.assign(remark ?? {}, { number: this.#remarks.size + 0.5, openCalls: [...this.#calls.keys()] });
        }
        remark?.unread.clear();
        Object.assign(remark ?? {}, { gone: event.type === "withdrawn" });
        this.#undecided.delete(event.remark);
        for (const unread of this.#prohibitions.values()) unread.delete(event.remark);
        break;
      case "queued": {
        const { entry, executor } = event;
        const queued = this.#remarks.get(entry.id);
        ensure(
          !queued?.unread.has(executor) && !queued?.read.has(executor),
          "a remark reaches an inbox once",
          entry.id,
        );
        queued?.unread.add(executor);
        if (entry.timing === "now" || entry.forbidding) this.#mayBreakIn.add(executor);
        if (entry.forbidding)
          this.#prohibitions.set(executor, (this.#prohibitions.get(executor) ?? new Set()).add(entry.id));
        if (!entry.cancels) break;
        this.#voided.add(entry.cancels);
        const target = this.#calls.get(entry.cancels);
        ensure(
          !target || entry.forbidding || queued?.openCalls.includes(entry.cancels),
          "a redirect cancels only the step that ran when the user spoke",
        );
        ensure(!target || target.executor === executor, "a cancel touches only its target");
        break;
      }
      case "delivered":
        for (const id of event.entries) {
          const read = this.#remarks.get(id);
          this.#prohibitions.get(event.executor)?.delete(id);
          if (!read) continue;
          ensure(read.unread.delete(event.executor), "a remark is read once, and never after it was withdrawn", id);
          ensure(event.text.includes(read.mark), "the user's own words are relayed", id);
          read.read.add(event.executor);
        }
        break;
      case "promoted":
        for (const holder of remark?.unread ?? []) this.#mayBreakIn.add(holder);
        break;
      case "handed": {
        ensure(
          !this.#halted.has(event.executor),
          "nothing starts after a stop",
          `${event.executor}'s ${event.message}`,
        );
        const waiting = this.#room.state.executors.get(event.executor)?.inbox ?? [];
        // What a prompt carries is no cause to cancel it.
        const left = waiting.filter(({ id }) => !event.entries.includes(id));
        if (!event.steers && !left.some(({ timing, forbidding }) => timing === "now" || forbidding))
          this.#mayBreakIn.delete(event.executor);
        break;
      }
      case "latched":
        this.#mayBreakIn.add(event.executor);
        break;
      case "prompt-cancelled":
        ensure(this.#mayBreakIn.has(event.executor), "only a stop, or urgent words that it lacks, cancels a prompt");
        break;
      case "assigned":
        this.#lastRequest.delete(event.executor);
        break;
      case "hired":
        if (event.serves) this.#parents.set(event.executor, this.#calls.get(event.serves)?.executor ?? "");
        break;
      case "retired": {
        const heir = this.#parents.get(event.executor) ?? "";
        for (const owned of this.#calls.values()) if (owned.executor === event.executor) owned.executor = heir;
        for (const [child, parent] of this.#parents) if (parent === event.executor) this.#parents.set(child, heir);
        for (const [id, held] of this.#remarks) {
          ensure(
            !held.unread.delete(event.executor) || held.unread.has(heir) || held.read.has(heir),
            "a subagent's unread remark passes to its parent",
            id,
          );
          if (held.read.delete(event.executor)) held.read.add("a subagent");
        }
        for (const book of [this.#parents, this.#lastRequest, this.#prohibitions, this.#halted])
          book.delete(event.executor);
        break;
      }
      case "compacted":
        this.#lastRequest.delete(event.executor);
        break;
      case "request-started":
        ensure(
          event.compaction ||
            this.#room.state.executors.get(event.executor)?.agent ||
            !this.#halted.has(event.executor),
          "nothing starts after a stop",
          `${event.executor}'s request ${event.step}`,
        );
        break;
      case "call-opened":
        this.#calls.set(event.step, { executor: event.executor, outside: event.outside !== undefined });
        break;
      case "inspected":
      case "approval-given":
        Object.assign(
          call ?? {},
          event.type === "inspected" ? { traits: event.traits } : { approved: event.decision !== "deny" },
        );
        break;
      case "call-started":
        ensure(call && !call.started, "a call starts once", event.step);
        Object.assign(call ?? {}, { started: true });
        if (this.#unasked && call?.outside) break;
        ensure(
          !this.#halted.has(event.executor),
          "nothing starts after a stop",
          `${event.executor}'s call ${event.step}`,
        );
        ensure(!call?.traits?.consent || call.approved, "a call that needs approval waits for it");
        ensure(!call?.traits?.changes || this.#undecided.size === 0, "nothing is changed while a verdict is pending");
        ensure(
          !call?.traits?.changes || !this.#prohibitions.get(event.executor)?.size,
          "a prohibition is read before anything is changed",
        );
        break;
      case "cancelled":
        if (call?.outside && !call.job) {
          if (event.cause === "stop") this.#mayBreakIn.add(event.executor);
          break;
        }
        if (event.cause === "redirect")
          ensure(
            call?.job
              ? call.traits?.deeds && this.#prohibitions.get(event.executor)?.size
              : this.#voided.has(event.step),
            "the correction is in the inbox before its step is cancelled",
          );
        if (event.cause === "stop") this.#stopped(event.executor, call?.job, stops);
        break;
      case "call-ended":
      case "job-ended":
        ensure(call && !!call.job === (event.type === "job-ended"), "each call has exactly one result", event.step);
        if (event.outcome === "backgrounded") Object.assign(call ?? {}, { job: true });
        else this.#calls.delete(event.step);
        break;
    }
  }

  #stopped(executor: string, isJob: boolean | undefined, stops: Act[]) {
    // A subagent also ends when the call that it serves is cancelled.
    if (this.#parents.has(executor) && !isJob) return;
    const covers = ({ target, scope = "session" }: Act) =>
      (target === undefined || this.#descends(executor, target)) &&
      (!isJob || scope === "session" || scope === "step") &&
      scope !== "pause";
    ensure(stops.some(covers), "a cancel touches only its target", `a call of ${executor}'s`);
  }

  #routed(
    id: string,
    remark: { number: number; verdict?: Verdict; unread: Set<string>; read: Set<string>; settled?: boolean },
  ) {
    this.#undecided.delete(id);
    const { verdict } = remark;
    if (remark.settled || !verdict) return;
    remark.settled = true;

    const isControl = verdict.cue === "continue" || verdict.cue === "never-mind";
    const orders = verdict.acts.filter((act) => !asks(act) && act.kind !== "stop");
    const mustArrive = !isControl && (orders.length > 0 || !verdict.sure);
    ensure(
      !mustArrive || remark.unread.size + remark.read.size > 0,
      "an order, or a remark in doubt, reaches an executor",
      id,
    );

    if (orders.length > 0 || !verdict.sure || verdict.cue === "continue") this.#release(remark.number);
    const halts = verdict.acts.filter(({ kind, scope }) => kind === "stop" && scope !== "step");
    if (!isControl && verdict.sure && orders.length === 0)
      for (const { target, scope } of halts) this.#halt(target, scope, remark.number);
  }

  #request(executor: string, request: ModelRequest) {
    let awaited: string[] = [];
    for (const message of request.messages) {
      if (message.role === "tool")
        ensure(awaited.shift() === message.callId, "each call has exactly one result", message.callId);
      else ensure(awaited.length === 0, "nothing comes between a call and its result");
      if (message.role === "assistant") awaited = callsOf(message).map(({ id }) => id);
    }
    ensure(
      awaited.length === 0 && request.messages.at(-1)?.role !== "assistant",
      "a request ends with something to answer",
    );

    const last = this.#lastRequest.get(executor);
    const same = (message: Message, index: number) =>
      message === request.messages[index] || canonical(message) === canonical(request.messages[index]);
    ensure(!last || (last.system === request.system && last.messages.every(same)), "each request extends the last");
    this.#lastRequest.set(executor, request);
  }

  replayEqualsLiveState() {
    const stored = JSON.parse(JSON.stringify(this.#room.journal));
    ensure(canonical(replay(stored)) === canonical(this.#room.state), "replay equals live state");
  }

  /** For when the user has said "continue" and the world has answered everything. */
  everythingIsSettled() {
    ensure(this.#room.state.idle, "the room comes to rest");
    ensure(this.#calls.size === 0, "each call has exactly one result", [...this.#calls.keys()].join());
    for (const [id, { settled, gone, unread }] of this.#remarks) {
      ensure(
        (settled || gone || this.#room.state.remarks.get(id)?.takenFor) && unread.size === 0,
        "each accepted remark has exactly one outcome",
        id,
      );
    }
    for (const { calls, frozen } of this.#room.agents.values())
      ensure(!frozen && ![...calls.values()].includes("asking"), "no agent is left frozen or asking");
    this.replayEqualsLiveState();
  }
}
