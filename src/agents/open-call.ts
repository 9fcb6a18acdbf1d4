import type { AgentCall, AgentContext, AgentReport } from "../protocol/agent.ts";
import { clipMiddle } from "../protocol/text.ts";
import { clean, endOf } from "../tools/output/clean.ts";
import { type Throttle, throttle } from "../tools/output/throttle.ts";
import { PrintedProgress } from "../tools/progress/printed.ts";

const TAIL_LENGTH = 4000;
const RESULT_LENGTH = 16_000;
const OUTPUT_INTERVAL_MS = 50;

export interface Call extends AgentCall {
  /** If it runs processes: the nearest thing to their command line that the agent has told. */
  command?: string;
}

export type Outcome = Extract<AgentReport, { type: "result" }>["outcome"];

/** One call that has no final result yet, and its output. */
export class OpenCall {
  readonly call: AgentCall;
  readonly command: string | undefined;
  /** A `dying` job has been told to end. */
  state: "asking" | "running" | "job" | "dying" = "running";
  /** After it was told to end, the agent has said that it has. */
  confirmed = false;
  /** Set for a job whose processes Posy can see. */
  poll: NodeJS.Timeout | undefined;
  readonly #report: AgentContext["report"];
  readonly #progress: PrintedProgress;
  readonly #output: Throttle;
  #tail = "";

  constructor({ command, ...call }: Call, report: AgentContext["report"]) {
    this.call = call;
    this.command = command;
    this.#report = report;
    this.#progress = new PrintedProgress(command ?? "");
    this.#output = throttle(
      () => report({ type: "output", id: call.id, tail: clean(this.#tail), progress: this.#progress.fraction }),
      OUTPUT_INTERVAL_MS,
    );
  }

  /** `whole` output stands in for all that came before. */
  print(text: string, whole: boolean): void {
    const seenAt = whole && this.#tail ? text.lastIndexOf(this.#tail) : -1;
    this.#progress.read((seenAt < 0 ? text : text.slice(seenAt + this.#tail.length)).slice(-TAIL_LENGTH));
    this.#tail = endOf(whole ? text : this.#tail + text, TAIL_LENGTH);
    this.#output.poke();
  }

  /** With no `text`, its output stands for that. */
  result(outcome: Outcome, { text, diff, note }: { text?: string; diff?: string; note?: string } = {}): void {
    const parts = [clean(clipMiddle(text || this.#tail, RESULT_LENGTH)).trimEnd(), note];
    this.#report({ type: "result", id: this.call.id, outcome, text: parts.filter(Boolean).join("\n"), diff });
  }

  stop(): void {
    this.#output.finish();
    clearInterval(this.poll);
  }
}
