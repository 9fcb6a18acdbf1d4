import * as z from "zod/mini";
import type { Tool, ToolResult } from "../protocol/tool.ts";
import { defineTool, described, filled } from "./define.ts";
import type { OutputStore } from "./output/store.ts";
import { throttle } from "./output/throttle.ts";
import { type Ending, runCommand } from "./process/command.ts";

/** Linux takes no longer argument than 128 KiB. */
const MAX_COMMAND_BYTES = 120_000;
const REPORT_EVERY_MS = 50;
const REPORTED_LENGTH = 4096;

export function createBash(store: OutputStore, env: NodeJS.ProcessEnv): Tool {
  return defineTool({
    name: "bash",
    description:
      "Run a bash command. Each call starts afresh in the workspace, with no terminal, input or time limit. " +
      "Long output is cut, so do not pipe it through head or tail.",
    parameters: {
      command: filled().check(
        z.refine(
          (command) => Buffer.byteLength(command) <= MAX_COMMAND_BYTES,
          `is over ${MAX_COMMAND_BYTES} bytes, so write it to a file and run that`,
        ),
      ),
      background: z.optional(
        described(z.boolean(), "run as a job, for servers and long work; you are told when it ends"),
      ),
    },

    async inspect({ command, background = false }) {
      const consent = { kind: "command" as const, reason: "may change things", grants: [] };
      return { title: command, interrupt: "cancel", detachable: true, background, changes: true, consent };
    },

    async run({ command }, context) {
      const capture = store.open(context.step);
      const reports = throttle(() => context.output(capture.latest(REPORTED_LENGTH)), REPORT_EVERY_MS);
      const ending = await runCommand(command, {
        env,
        workspace: context.workspace,
        signal: context.signal,
        onFreeze: (listener) => context.onFreeze(listener),
        onOutput(chunk) {
          capture.add(chunk);
          reports.poke();
        },
      }).finally(() => {
        reports.finish();
        return store.close(context.step, capture);
      });
      return resultOf(capture.summary(), ending);
    },
  });
}

function resultOf(output: string, ending: Ending): ToolResult {
  const text = output || "(no output)";
  if (ending.kind === "interrupted") {
    const { survivors } = ending;
    const warning = survivors.length > 0 ? `\n[These processes could not be ended: ${survivors.join(", ")}]` : "";
    return { text: text + warning, interrupted: true };
  }
  if (ending.code === 0) return { text };
  return {
    text: `${text}\n[${ending.signal ? `Ended by ${ending.signal}` : `Exit code ${ending.code}`}]`,
    failed: true,
  };
}
