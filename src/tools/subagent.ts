import * as z from "zod/mini";
import { defineTool, described, filled } from "./define.ts";

/** The user must be able to address it as `@name`. */
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,31}$/u;

export const subagent = defineTool({
  name: "subagent",
  description: "Hand a self-contained task to a new agent and get its final answer. It sees only the task.",
  parameters: {
    name: described(
      z.string().check(z.refine((name) => NAME.test(name), "must be one word of up to 32 letters, digits, - or _")),
      "one short word",
    ),
    task: filled(),
    background: z.optional(described(z.boolean(), "run as a job")),
  },
  inspect: ({ name, task, background = false }) => ({
    title: `Subagent ${name}`,
    changes: true,
    interrupt: "cancel",
    detachable: true,
    background,
    request: { kind: "subagent", name, task },
  }),
});
