const MAX_ENTRIES = 500;
/** A quicker run says nothing of use, and is often one that failed to get going. */
const MIN_DURATION_MS = 500;

/** How long each command took when it last ran to its end. */
export class Durations {
  readonly #lastMs = new Map<string, number>();

  of(command: string): number | undefined {
    return this.#lastMs.get(command);
  }

  record(command: string, durationMs: number): void {
    if (durationMs < MIN_DURATION_MS) return;
    this.#lastMs.delete(command);
    this.#lastMs.set(command, durationMs);
    const [oldest] = this.#lastMs.keys();
    if (oldest !== undefined && this.#lastMs.size > MAX_ENTRIES) this.#lastMs.delete(oldest);
  }
}
