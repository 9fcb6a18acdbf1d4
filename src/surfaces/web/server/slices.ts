import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 5;
const BETWEEN_LOOKS = 64;

/** Visits each item from an index on, even those added meanwhile, and lets the other rooms be heard in between. */
export async function inSlices<Item>(items: readonly Item[], from: number, visit: (item: Item) => void): Promise<void> {
  for (let at = from, due = performance.now() + SLICE_MS; at < items.length; at++) {
    visit(items[at] as Item);
    if (at % BETWEEN_LOOKS !== 0 || performance.now() < due) continue;
    await nextTurn();
    due = performance.now() + SLICE_MS;
  }
}
