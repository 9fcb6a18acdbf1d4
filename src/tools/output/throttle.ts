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
    poke(): void {
      owed = true;
      if (!timer) settle();
    },
    finish(): void {
      clearTimeout(timer);
      if (owed) action();
    },
  };
}
