import type { Tool } from "../protocol/tool.ts";
import { askUser } from "./ask-user.ts";
import { createBash } from "./bash.ts";
import { createEdit } from "./edit.ts";
import type { Bounds } from "./files/bounds.ts";
import { Sightings } from "./files/sightings.ts";
import type { Versions } from "./files/versions.ts";
import { jobKill } from "./job-kill.ts";
import { createJobOutput } from "./job-output.ts";
import { jobWait } from "./job-wait.ts";
import { OutputStore } from "./output/store.ts";
import { createRead } from "./read.ts";
import { createSearch } from "./search.ts";
import { subagent } from "./subagent.ts";
import { createWrite } from "./write.ts";

export interface ToolOptions {
  /** This room's folder for command output. It is made when first needed. */
  outputDir: string;
  /** The environment for commands, with no provider keys in it. */
  env: NodeJS.ProcessEnv;
  /** Without it, edits cannot be undone. */
  versions?: Versions;
  /** Without them, a call may read the workspace and `outputDir` unasked. */
  bounds?: Bounds;
  /** The store over `outputDir`, where other tools share it. */
  store?: OutputStore;
}

export function createTools({
  outputDir,
  env,
  versions,
  bounds = { readable: [outputDir] },
  store = new OutputStore(outputDir),
}: ToolOptions): Tool[] {
  const files = { bounds, versions, sightings: new Sightings() };
  return [
    createBash(store, env, bounds),
    createRead(bounds, files.sightings),
    createWrite(files),
    createEdit(files),
    createSearch(bounds),
    createJobOutput(store),
    jobWait,
    jobKill,
    askUser,
    subagent,
  ];
}
