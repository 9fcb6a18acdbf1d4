import type { Tool } from "../protocol/tool.ts";
import { askUser } from "./ask-user.ts";
import { createBash } from "./bash.ts";
import { edit } from "./edit.ts";
import { jobKill } from "./job-kill.ts";
import { createJobOutput } from "./job-output.ts";
import { jobWait } from "./job-wait.ts";
import { OutputStore } from "./output/store.ts";
import { createRead } from "./read.ts";
import { createSearch } from "./search.ts";
import { subagent } from "./subagent.ts";
import { write } from "./write.ts";

export interface ToolOptions {
  /** This room's folder for command output. It is made when first needed. */
  outputDir: string;
  /** The environment for commands, with no provider keys in it. */
  env: NodeJS.ProcessEnv;
}

export function createTools({ outputDir, env }: ToolOptions): Tool[] {
  const store = new OutputStore(outputDir);
  return [
    createBash(store, env),
    createRead(outputDir),
    write,
    edit,
    createSearch(outputDir),
    createJobOutput(store),
    jobWait,
    jobKill,
    askUser,
    subagent,
  ];
}
