import { clean } from "../output/clean.ts";
import { parseScript } from "../shell/parse.ts";
import { type Invocation, invocationsOf } from "../shell/unwrap.ts";
import { OSC_PROGRESS, readLine, type Tally } from "./meters.ts";

const MAX_LINE_LENGTH = 400;
/** Of a burst, only the last lines are read. */
const MAX_LINES = 200;
/** A fall by more than this is a new round of the meter, not jitter. */
const SETBACK = 0.2;
/** Commands that take no time of their own. */
const INCIDENTAL = /^(cd|export|set|source|\.|mkdir|echo|printf|true|pwd|seq|tee|cat|grep|head|tail)$/;

/** The parts of a command line that take time, in order. What is in a loop counts twice, but for its pause. */
function stagesOf(command: string): Invocation[] {
  return parseScript(command).commands.flatMap((simple) => {
    const stages = invocationsOf(simple).filter(([program]) => !INCIDENTAL.test(program));
    return simple.runs === "repeatedly" ? [...stages, ...stages.filter(([program]) => program !== "sleep")] : stages;
  });
}

/** Follows the progress that a command prints. */
export class PrintedProgress {
  readonly #stages: Invocation[];
  readonly #tally: Tally = { done: 0, total: 0 };
  #unfinishedLine = "";
  #fraction: number | undefined;
  /** What the unfinished line says so far. It leaves no trace, since the rest of the line may change its sense. */
  #provisional: number | undefined;
  /** A meter that has started over measures rounds, of which there may be any number. */
  #restarted = false;

  constructor(command: string) {
    this.#stages = stagesOf(command);
  }

  get fraction(): number | undefined {
    return this.#restarted ? undefined : (this.#provisional ?? this.#fraction);
  }

  read(output: string): void {
    const lines = (this.#unfinishedLine + output).split(/[\r\n]/);
    this.#unfinishedLine = lines.pop()?.slice(-MAX_LINE_LENGTH) ?? "";
    for (const line of lines.slice(-MAX_LINES)) {
      const fraction = this.#readLine(line.slice(-MAX_LINE_LENGTH), this.#tally);
      if (fraction === undefined) continue;
      this.#restarted ||= fraction < (this.#fraction ?? 0) - SETBACK;
      this.#fraction = fraction;
    }
    this.#provisional = this.#readLine(this.#unfinishedLine, { ...this.#tally });
  }

  #readLine(line: string, tally: Tally): number | undefined {
    const told = this.#stages.length === 1 ? [...line.matchAll(OSC_PROGRESS)].at(-1)?.[1] : undefined;
    return told ? Math.min(Number(told) / 100, 1) : readLine(clean(line).trimEnd(), this.#stages, tally);
  }
}
