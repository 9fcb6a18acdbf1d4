import * as z from "zod/mini";
import { REDACTED_KEY, type Tool, type ToolResult } from "../protocol/tool.ts";
import { defineTool, described, filled } from "./define.ts";
import type { Bounds } from "./files/bounds.ts";
import type { OutputStore } from "./output/store.ts";
import { throttle } from "./output/throttle.ts";
import { type Ending, runCommand } from "./process/command.ts";
import { Durations } from "./progress/durations.ts";

/** Linux takes no longer argument than 128 KiB. */
const MAX_COMMAND_BYTES = 120_000;
const REPORT_EVERY_MS = 50;
const REPORTED_LENGTH = 4096;
/** How much of the output since the last report is searched for progress. */
const METERED_BYTES = 16_384;

export function createBash(store: OutputStore, env: NodeJS.ProcessEnv, bounds: Bounds): Tool {
  const durations = new Durations();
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

    async inspect({ command, background = false }, workspace) {
      const { analyse } = await import("./shell/analyse.ts");
      const findings = await analyse(command, { workspace, bounds, env });
      if (findings.changes && command.includes(REDACTED_KEY))
        throw new Error(
          `"${REDACTED_KEY}" only stands in for a secret, which this command could replace with it. Work around that part, or ask the user.`,
        );
      return { title: command, interrupt: "cancel", detachable: true, background, ...findings };
    },

    async run({ command }, context) {
      const { ProgressTracker } = await import("./progress/tracker.ts");
      const progress = new ProgressTracker(command, durations.of(command), (fraction) => context.progress(fraction));
      const capture = store.open(context.step);
      let reportedBytes = 0;
      const reports = throttle(() => {
        context.output(capture.latest(REPORTED_LENGTH));
        progress.read(capture.lastBytes(Math.min(capture.size - reportedBytes, METERED_BYTES)).toString());
        reportedBytes = capture.size;
      }, REPORT_EVERY_MS);

      const ending = await runCommand(command, {
        env,
        workspace: context.workspace,
        signal: context.signal,
        onFreeze: (listener) =>
          context.onFreeze((frozen) => {
            listener(frozen);
            progress.setFrozen(frozen);
          }),
        onOutput(chunk) {
          capture.add(chunk);
          reports.poke();
        },
      }).finally(() => {
        reports.finish();
        progress.stop();
        return store.close(context.step, capture);
      });
      if (ending.kind === "exited" && !ending.signal) durations.record(command, progress.elapsedMs);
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
