/** How long a remark waits behind a command before the command moves to the background. */
export const PATIENCE_MS = 10_000;
/** A command that runs this long, such as a server started in the foreground, moves there unasked. */
export const LONG_RUN_MS = 600_000;
export const NEARLY_DONE = 0.9;
export const GUARD_MS = 3000;
