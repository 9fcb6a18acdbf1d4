import { closest, distance } from "fastest-levenshtein";
import { UserError } from "../protocol/errors.ts";
import { headline } from "../protocol/text.ts";
import { clean, endOf } from "../tools/output/clean.ts";
import type { Ended } from "./commands.ts";
import { type Launch, PRESETS } from "./presets.ts";

/** What a shell exits with when it cannot find the program. */
const NOT_FOUND = 127;
const SIGNED_OUT =
  /\b(401|unauthori[sz]ed|not (logged|signed) in|authentication (required|failed)|(no|invalid|incorrect|missing) (x-)?api.key)\b|\/login\b/i;

export class SignedOut extends UserError {}

export function exited(launch: Launch, how: number | string | null, stderr: string): string {
  const lastWords = endOf(clean(stderr).trim(), 600);
  const ending = typeof how === "number" ? `exited with status ${how}` : `was killed by ${how}`;
  const hint = how === NOT_FOUND && !launch.package ? `\n${whatCanRun(launch.title)}` : "";
  return `${launch.title} ${ending}${lastWords ? `. It last said:\n${lastWords}` : "."}${hint}`;
}

function whatCanRun(typed: string): string {
  const names = Object.keys(PRESETS);
  const nearest = closest(typed, names);
  return distance(typed, nearest) <= 2
    ? `Did you mean ${nearest}?`
    : `An agent is one of ${names.join(", ")}, or a command that speaks the Agent Client Protocol.`;
}

/** An error of the agent's own. Agents have no common code for a refused key, so the words count too. */
export function refused(launch: Launch, message: string, signedOut = SIGNED_OUT.test(message)): UserError {
  const said = clean(message).trim().slice(0, 600);
  if (!signedOut) return new UserError(`${launch.title} failed: ${said}`);
  return new SignedOut(
    `${launch.title} is not signed in. To sign in, ${launch.signIn ?? "run it on its own"}. It said: ${said}`,
  );
}

export function silentAtStart(launch: Launch, ms: number): string {
  const hint = launch.package
    ? "Run it on its own to see what it waits for."
    : "The command must speak the Agent Client Protocol on its standard input and output, and ask for no password.";
  return `${launch.title} did not get ready in ${ms / 1000} s, so Posy ended it. ${hint}`;
}

export function ignoredCancel(launch: Launch, ms: number): string {
  const elsewhere = launch.local ? "" : " What it started on another machine may still be running.";
  return `${launch.title} did not stop within ${ms / 1000} s, so Posy ended it.${elsewhere}`;
}

export function hung(launch: Launch): string {
  return `${launch.title} has stopped answering, so Posy ended it.`;
}

/** Undefined if the command is known to have ended. `confirmed`: the agent has said so. */
export function stillRuns(command: string, { found, survivors }: Ended, confirmed = false): string | undefined {
  const name = `\`${headline(command, 80)}\``;
  if (survivors.length > 0) return `${name} is still running: Posy could not end process ${survivors.join(", ")}.`;
  if (found || confirmed) return undefined;
  return `${name} may still be running: the agent has not said that it ended, and Posy cannot see its processes.`;
}
