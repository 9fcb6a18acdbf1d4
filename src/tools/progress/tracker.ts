import type { CallContext } from "../../protocol/tool.ts";
import { Estimate } from "./estimate.ts";
import { PrintedProgress } from "./printed.ts";

const TICK_MS = 100;

/** Reports one running command's progress whenever it moves by a percent. */
export class ProgressTracker {
  readonly #printed: PrintedProgress;
  readonly #estimate: Estimate;
  readonly #report: CallContext["progress"];
  readonly #ticker = setInterval(() => this.#update(), TICK_MS);
  #reported: number | undefined;
  #bankedMs = 0;
  /** Undefined while it is frozen. */
  #runningSince: number | undefined = performance.now();

  constructor(command: string, lastDurationMs: number | undefined, report: CallContext["progress"]) {
    this.#printed = new PrintedProgress(command);
    this.#estimate = new Estimate(lastDurationMs);
    this.#report = report;
  }

  get elapsedMs(): number {
    return this.#bankedMs + (this.#runningSince === undefined ? 0 : performance.now() - this.#runningSince);
  }

  read(output: string): void {
    this.#printed.read(output);
    this.#update();
  }

  setFrozen(frozen: boolean): void {
    this.#bankedMs = this.elapsedMs;
    this.#runningSince = frozen ? undefined : performance.now();
  }

  stop(): void {
    clearInterval(this.#ticker);
    this.setFrozen(true);
  }

  #update(): void {
    const estimate = this.#estimate.at(this.elapsedMs, this.#printed.fraction);
    // Rounded down, so that 89.6% is not nearly done. The small term makes up for binary fractions.
    const fraction = estimate === undefined ? undefined : Math.floor(estimate * 100 + 1e-9) / 100;
    if (fraction === this.#reported) return;
    this.#reported = fraction;
    this.#report(fraction);
  }
}
