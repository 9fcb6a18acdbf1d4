import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AgentContext } from "../../protocol/agent.ts";

/** The title of the dialog in which the gate asks. Its message is the call, as JSON. */
export const GATE_TITLE = "posy:may-i";

/** Pi asks nobody before it acts. This extension makes it ask Posy. */
const GATE = `export default (pi) => {
  pi.on("tool_call", async ({ toolCallId, toolName, input }, { ui }) => {
    if (await ui.confirm(${JSON.stringify(GATE_TITLE)}, JSON.stringify({ toolCallId, toolName, args: input }))) return;
    return { block: true, reason: "This call was not allowed, and has not run." };
  });
};
`;

/** Lends the arguments that Pi needs. The gate's file is there until `start` settles, by when Pi has read it. */
export async function withPiArguments<Value>(
  { resume }: AgentContext,
  start: (more: string[]) => Promise<Value>,
): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), "posy-pi-"));
  try {
    const gate = join(folder, "posy-gate.js");
    await writeFile(gate, GATE);
    return await start(["--extension", gate, ...(resume ? ["--session-id", resume] : [])]);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
