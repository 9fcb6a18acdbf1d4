import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Act } from "../../src/protocol/verdict.ts";
import { now, type PosyRpc } from "../support/posy.ts";
import { TimedOut } from "../support/until.ts";
import { readTrace, type ScriptName, type Trace } from "./repository.ts";
import { type Line, type Meaning, wordingOf } from "./wording.ts";

const INTO_STEP_MS = 1000;
/** The events that a remark sets off may follow its receipt. */
const AFTER_RECEIPT_MS = 500;

export const CONDITIONS = ["full", "queue"] as const;
export type Condition = (typeof CONDITIONS)[number];

/** What a run must show, by name. */
export type Checks = Record<string, boolean>;

export interface Scenario {
  name: string;
  /** The figures are those of the remark that it passes to `interject`. */
  play(stage: Stage): Promise<unknown>;
  /** What the user wanted to be so in the end. It is the same in both conditions, and asks nothing about speed. */
  outcome(stage: Stage): Checks | Promise<Checks>;
  /** What the full mechanism promises besides. Queueing is not held to it. */
  promises?(stage: Stage): Checks;
  flags?: string[];
  /** The slow command prints nothing until it ends. */
  quiet?: boolean;
  /** A second executor must get to work while the first one's command runs. */
  twoAtWork?: boolean;
}

/** An act that triage must find. A field that is left out may be anything. */
export type Reading = Partial<Omit<Act, "kind">> & { kind: string };

export interface Said {
  id: string;
  text: string;
  means: Meaning;
  at: number;
  /** Each way of reading it that is right. */
  readings: Reading[][];
}

export class NeverStarted extends Error {}

export interface Setting {
  posy: PosyRpc;
  condition: Condition;
  run: number;
  workspace: string;
  traceFile: string;
  /** Tells a scripted executor what the words would mean. */
  teach?(text: string, means: Meaning): void;
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A killed orphan stays a zombie where nobody reaps it.
    return !existsSync("/proc") || !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** One room, as a scenario acts on it and then looks it over. */
export class Stage {
  readonly said: Said[] = [];
  readonly posy: PosyRpc;
  readonly workspace: string;
  measured: Said | undefined;
  readonly #setting: Setting;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.posy = setting.posy;
    this.workspace = setting.workspace;
  }

  say(line: Line, ...readings: Reading[][]): Said {
    return this.#send(line, readings);
  }

  interject(line: Line, ...readings: Reading[][]): void {
    this.measured = this.#send(line, readings);
  }

  /** The act is given, so that the mechanism is measured apart from triage. Queueing has no use for it. */
  inject(line: Line, act: Act): void {
    this.measured = this.#send(line, [], this.#setting.condition === "full" ? act : undefined);
  }

  #send(line: Line, readings: Reading[][], as?: Act): Said {
    const [id, text] = [`said-${this.said.length + 1}`, wordingOf(line, this.#setting.run)];
    this.#setting.teach?.(text.replace(/^@\w+ /, ""), line.means);
    this.#setting.teach?.(text, line.means);
    const said = { id, text, means: line.means, readings, at: this.posy.send({ type: "say", id, text, as }) };
    this.said.push(said);
    return said;
  }

  /** Gives a task, and returns one second into its slow command. */
  async begin(task: Line, script: ScriptName = "integration"): Promise<void> {
    const earlier = this.traces(script, "start").length;
    const said = this.say(task);
    const started = (): Trace | undefined => this.traces(script, "start")[earlier];
    await this.posy
      .until(() => started() ?? this.#restAfter(said), script)
      .catch((error) => {
        if (!(error instanceof TimedOut)) throw error;
      });
    const start = started();
    if (!start) throw new NeverStarted(`The executor did not run ${script}.`);
    await sleep(Math.max(0, start.at + INTO_STEP_MS - now()));
  }

  /** Waits until the room has dealt with all that was said, and returns when that was. */
  async rest(): Promise<number> {
    return this.posy.until(() => this.#restAfter(this.said.at(-1)), "the room to come to rest");
  }

  #restAfter(said?: Said): number | undefined {
    const { events } = this.posy;
    const accepted = events.findIndex((event) => event.type === "accepted" && event.remark === said?.id);
    const last = events.findLastIndex(({ type }) => type === "idle" || type === "turn-started" || type === "answering");
    const unconfirmed = this.posy.all("stopping").length > this.posy.all("stopped").length;
    if (accepted < 0 || unconfirmed) return undefined;
    if (events[last]?.type === "idle" && last > accepted) return events[last].arrived;
    // A pause leaves its turn open, and a remark to an idle room may start nothing.
    const receipt = this.posy.all("receipt").find(({ remark }) => remark === said?.id);
    if (!receipt || now() < receipt.arrived + AFTER_RECEIPT_MS) return undefined;
    return events[last]?.type === "idle" || this.#isPaused() ? receipt.arrived : undefined;
  }

  #isPaused(): boolean {
    const atWork = new Map<string, boolean>();
    for (const event of this.posy.events) {
      if (event.type === "turn-started" || event.type === "unlatched") atWork.set(event.executor, true);
      if (event.type === "latched" && event.latch.kind === "paused") atWork.set(event.executor, false);
      if (event.type === "turn-ended") atWork.delete(event.executor);
    }
    return atWork.size > 0 && ![...atWork.values()].includes(true);
  }

  traces(script: ScriptName, what?: Trace["what"]): Trace[] {
    const all = readTrace(this.#setting.traceFile, this.workspace);
    return all.filter((trace) => trace.script === script && (what === undefined || trace.what === what));
  }

  finished(script: ScriptName): boolean {
    return this.traces(script, "done").length > 0;
  }

  /** It ran to its end, and was neither cut short nor repeated. */
  undisturbed(script: ScriptName): boolean {
    return this.finished(script) && this.traces(script, "start").length === 1;
  }

  isAlive(script: ScriptName): boolean {
    return this.traces(script).some(({ pid }) => isRunning(pid));
  }

  /** Reception replied to it, or an executor spoke as soon as it had read it. */
  answered(said = this.measured): boolean {
    const { posy } = this;
    if (posy.all("reply").some(({ remark }) => remark === said?.id)) return true;
    const read = posy.all("delivered").find(({ entries }) => entries.includes(said?.id ?? ""));
    return posy
      .all("responded")
      .some(
        ({ arrived, message }) => read && arrived > read.arrived && message.parts.some(({ type }) => type === "text"),
      );
  }
}
