import { existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { PRESETS } from "../../src/agents/presets.ts";

const AGENTS = Object.values(PRESETS).flatMap(({ command, adapts }) => [command[0], adapts ?? command[0]]);

/** The same PATH, but a folder that holds an agent gives way to one, made under `root`, with all its other programs. */
export function withoutAgents(path: string, root: string) {
  const folders = path.split(delimiter).map((folder) => {
    if (!AGENTS.some((name) => existsSync(join(folder, name)))) return folder;
    const copy = mkdtempSync(join(root, "bin-"));
    for (const name of readdirSync(folder))
      if (!AGENTS.includes(name)) symlinkSync(resolve(folder, name), join(copy, name));
    return copy;
  });
  return folders.join(delimiter);
}

/** Runs before all tests, so that none can find or run an agent that is installed on this machine. */
export default function hideAgents() {
  const root = mkdtempSync(join(tmpdir(), "posy-path-"));
  process.env.PATH = withoutAgents(process.env.PATH ?? "", root);
  return () => rmSync(root, { recursive: true, force: true });
}
