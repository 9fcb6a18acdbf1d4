import { defineTool, jobId } from "./define.ts";

export const jobKill = defineTool({
  name: "job_kill",
  description: "End a background job and all its processes.",
  parameters: { job: jobId() },
  inspect: ({ job }) => ({ title: `Kill ${job}`, changes: true, interrupt: "cancel", request: { kind: "kill", job } }),
});
