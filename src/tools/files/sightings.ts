import type { Stats } from "node:fs";
import { stampOf } from "./regular.ts";

/** How each file stood when an executor last saw it, so that none replaces what somebody else has saved since. */
export class Sightings {
  readonly #stamps = new Map<string, string | undefined>();

  note(real: string, stats: Stats | undefined): void {
    this.#stamps.set(real, stampOf(stats));
  }

  hasChanged(real: string, stats: Stats | undefined): boolean {
    return stats !== undefined && this.#stamps.has(real) && this.#stamps.get(real) !== stampOf(stats);
  }
}
