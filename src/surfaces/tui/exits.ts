import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Calls `restore` however the process comes to end. Returns the function that calls this off. */
export function onEveryExit(restore: () => void): () => void {
  const onSignal = (signal: NodeJS.Signals): void => {
    // Any other listener has a room to close first, and then exits.
    if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
  };
  process.prependListener("exit", restore);
  for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  return () => {
    process.off("exit", restore);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}
