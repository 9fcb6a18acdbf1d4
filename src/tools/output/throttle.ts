export interface Throttle {
  /** Acts at once if the last action is old enough, and otherwise when it is. */
  poke(): void;
  /** Does now what is still owed, and stops. */
  finish(): void;
}

export function throttle(action: () => void, intervalMs: number): Throttle {
  let timer: NodeJS.Timeout | undefined;
  let owed = false;
  function settle(): void {
    timer = owed ? setTimeout(settle, intervalMs) : undefined;
    if (!owed) return;
    owed = false;
    action();
  }
  return {
    poke() {
      owed = true;
      if (!timer) settle();
    },
    finish() {
      clearTimeout(timer);
      if (owed) action();
    },
  };
}
