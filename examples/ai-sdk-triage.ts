// Posy's triage in a Vercel AI SDK loop. Type while it works: ai-sdk-triage.ts MODEL "Export the orders table"
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { generateText, type ModelMessage, tool } from "ai";
import { loadTriage } from "posy/triage";
import { z } from "zod";

const [model = "", task = ""] = process.argv.slice(2);
const triage = await loadTriage();
const inbox = [task];
let running: { title: string; step: AbortController } | undefined;
const turn = new AbortController();

const exportTable = tool({
  description: "Export a table as a file.",
  inputSchema: z.object({ table: z.string(), format: z.string() }),
  async execute({ table, format }) {
    running = { title: `Export ${table} as ${format}`, step: new AbortController() };
    console.log(running.title);
    try {
      return await sleep(3000, "Exported.", { signal: AbortSignal.any([running.step.signal, turn.signal]) });
    } catch {
      return "Interrupted by the user."; // Every call needs a result, or the next request is refused.
    } finally {
      running = undefined;
    }
  },
});

const keyboard = createInterface(process.stdin).on("line", (text) => {
  const { acts, sure } = triage.read(text, { task, running: running?.title });
  const has = (kind: string) => sure && acts.some((act) => act.kind === kind); // In doubt, cancel nothing.
  if (has("stop")) return turn.abort();
  if (has("status")) console.log(`Now: ${running?.title ?? "thinking"}`);
  if (has("status") && acts.length === 1) return;
  inbox.push(text); // The words go in first, so the model learns why its call ended.
  if (has("redirect")) running?.step.abort();
});

const messages: ModelMessage[] = [];
try {
  for (let calls = 0; calls > 0 || inbox.length > 0; ) {
    // One step a pass: between two steps is the only safe place for a message.
    for (const content of inbox.splice(0)) messages.push({ role: "user", content });
    const step = await generateText({ model, messages, tools: { exportTable }, abortSignal: turn.signal });
    turn.signal.throwIfAborted();
    messages.push(...step.response.messages);
    calls = step.toolCalls.length;
    if (step.text) console.log(step.text);
  }
} catch (error) {
  if (!turn.signal.aborted) throw error;
  console.log("Stopped.");
} finally {
  keyboard.close();
}
