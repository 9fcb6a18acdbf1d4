import type { Tool } from "../protocol/tool.ts";
import { defineTool, jobId } from "./define.ts";
import type { OutputStore } from "./output/store.ts";

export function createJobOutput(store: OutputStore): Tool {
  return defineTool({
    name: "job_output",
    description: "Show the latest output of a command, running or ended.",
    parameters: { job: jobId() },
    inspect: ({ job }) => ({ title: `Output of ${job}`, changes: false }),
    async run({ job }) {
      const latest = await store.latest(job);
      if (latest === undefined) {
        throw new Error(`No output is kept for ${job}: it is not a command of this room, or it ran too long ago.`);
      }
      return { text: `${latest.text || "(no output)"}\n[${job} ${latest.running ? "is still running" : "has ended"}]` };
    },
  });
}
