/** How long a printed figure is believed while it does not move. A finished meter means that something else runs now. */
const STALE_MS = 10_000;
const STALE_WHEN_FULL_MS = 2000;
/** A run this much longer than the last is not like the last. */
const OVERRUN = 1.15;

/** Joins what a command prints with how long it took before. All times leave out those when it was frozen. */
export class Estimate {
  readonly #lastDurationMs: number | undefined;
  #printed: { fraction: number | undefined; sinceMs: number } = { fraction: undefined, sinceMs: 0 };

  constructor(lastDurationMs: number | undefined) {
    this.#lastDurationMs = lastDurationMs;
  }

  at(elapsedMs: number, printed: number | undefined): number | undefined {
    if (printed !== this.#printed.fraction) this.#printed = { fraction: printed, sinceMs: elapsedMs };
    if (printed !== undefined && elapsedMs - this.#printed.sinceMs < (printed === 1 ? STALE_WHEN_FULL_MS : STALE_MS)) {
      return printed;
    }
    if (this.#lastDurationMs === undefined || elapsedMs > this.#lastDurationMs * OVERRUN) return undefined;
    // A meter that has stalled at 20% outweighs the clock.
    return Math.min(elapsedMs / this.#lastDurationMs, printed ?? 1, 0.99);
  }
}
