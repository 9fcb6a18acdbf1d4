import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { RequestPermissionRequest } from "@agentclientprotocol/sdk";
import type { Surroundings } from "../driver.ts";

/** Whether Claude Code's own rules want a person to answer this, so that no rule of Posy's may. */
export function wantsPerson({ options }: RequestPermissionRequest, { context, env }: Surroundings): boolean {
  // It offers no "always" where one of the user's "ask" rules, or a safety check, has raised the question.
  if (!options.some(({ kind }) => kind === "allow_always")) return true;
  const strongestFirst = [
    join(context.workspace, ".claude/settings.local.json"),
    join(context.workspace, ".claude/settings.json"),
    join(env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? homedir(), ".claude"), "settings.json"),
  ];
  // This mode denies all that is not listed. The adapter lacks it, and asks instead without saying why.
  return strongestFirst.map(modeIn).find(Boolean) === "dontask";
}

function modeIn(path: string): string | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8").trim()).permissions.defaultMode.toLowerCase();
  } catch {
    return undefined;
  }
}
