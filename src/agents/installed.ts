import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { UserError } from "../protocol/errors.ts";
import { installCommand, type Launch, PRESETS } from "./presets.ts";

export interface InstalledAgent {
  /** What `--executor` takes. */
  name: string;
  title: string;
  /** Set if the agent is here but its adapter is not: the command that installs that. */
  needs?: string;
}

/** Looks on the PATH, and runs nothing. Those that are ready come first. */
export function installedAgents(env: NodeJS.ProcessEnv): InstalledAgent[] {
  return Object.entries(PRESETS)
    .flatMap(([name, launch]): InstalledAgent[] => {
      const { title, command, adapts } = launch;
      if (onPath(command[0], env)) return [{ name, title }];
      return adapts && onPath(adapts, env) ? [{ name, title, needs: installCommand(launch) }] : [];
    })
    .sort((a, b) => Number("needs" in a) - Number("needs" in b));
}

/** The program to run, or else an error that says how to install it. */
export function programOf(launch: Launch, env: NodeJS.ProcessEnv): string {
  const [name] = launch.command;
  const program = name.includes("/") ? name : onPath(name, env);
  if (program) return program;
  const what =
    launch.adapts && onPath(launch.adapts, env)
      ? `${launch.title} is installed, but the adapter that Posy talks to it through is not`
      : `${launch.title} is not installed`;
  throw new UserError(`${what}: there is no \`${name}\` on the PATH. Run: ${installCommand(launch)}`);
}

/** Where a program is. Relative folders are passed over, or a repository could supply its own `pi`. */
function onPath(program: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, program)).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
