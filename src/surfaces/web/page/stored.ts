type Store = "localStorage" | "sessionStorage";

/** A browser may forbid storage or run out of it, and the page works without. */
export function recall<Value>(store: Store, key: string): Value | undefined {
  try {
    return JSON.parse(window[store].getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

export function keep(store: Store, key: string, value: unknown): void {
  try {
    window[store].removeItem(key);
    window[store].setItem(key, JSON.stringify(value));
  } catch {}
}
