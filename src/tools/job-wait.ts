import * as z from "zod/mini";
import { defineTool, described, jobId } from "./define.ts";

const DEFAULT_SECONDS = 60;
const MAX_SECONDS = 3600;

export const jobWait = defineTool({
  name: "job_wait",
  description: "Wait for a background job to end. Returns early if the user speaks.",
  parameters: {
    job: jobId(),
    seconds: z.optional(
      described(z.number().check(z.minimum(0), z.maximum(MAX_SECONDS)), `default ${DEFAULT_SECONDS}`),
    ),
  },
  inspect: ({ job, seconds = DEFAULT_SECONDS }) => ({
    title: `Wait for ${job}`,
    changes: false,
    interrupt: "cancel",
    request: { kind: "wait", job, seconds },
  }),
});
