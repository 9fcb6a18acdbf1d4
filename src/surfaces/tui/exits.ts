import { closeSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** As it ends, Node resets the terminal that it began with, and aborts if that has hung up. */
function letGoOfDeadTerminal(): void {
  if (!isatty(0)) for (const descriptor of [0, 1, 2]) closeSync(descriptor);
}

/** Calls `restore` however the process comes to end. Returns the function that calls this off. */
export function onEveryExit(restore: () => void): () => void {
  const onSignal = (signal: NodeJS.Signals): void => {
    // Any other listener has a room to close first, and then exits.
    if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
  };
  process.prependListener("exit", restore);
  process.once("exit", letGoOfDeadTerminal);
  for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  return () => {
    process.off("exit", restore);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}
