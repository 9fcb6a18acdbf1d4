// A program that has Posy and Node's types, and nothing else. package.test.ts compiles and runs it outside the checkout.
import { defineTool, type Model, openRoom, PosyError, type RoomEvent } from "posy";
import { loadTriage, PosyError as TriageError, type Verdict } from "posy/triage";

const watched = ["SIGINT", "SIGTERM", "SIGHUP", "uncaughtException", "unhandledRejection"] as const;
const calls = [
  { tool: "add", args: { a: 2, b: 3 } },
  { tool: "bash", args: { command: "echo needle > hay.txt" } },
  { tool: "search", args: { pattern: "needle" } },
];

const model: Model = {
  name: "scripted",
  contextWindow: 100_000,
  async complete({ messages }) {
    const results = messages.flatMap((message) => (message.role === "tool" ? [message.text] : []));
    const call = calls[results.length];
    const text = results.join("|");
    const part = call ? { type: "call" as const, id: call.tool, ...call } : { type: "text" as const, text };
    return { ok: true, message: { role: "assistant", parts: [part] } };
  },
};

const add = defineTool<{ a: number; b: number }>({
  name: "add",
  description: "Adds two numbers.",
  parameters: { type: "object", properties: { a: { type: "number" }, b: { type: "number" } } },
  readOnly: true,
  run: ({ a, b }) => a + b,
});

const room = await openRoom({ model, tools: [add], onApproval: () => "once" });
const outcomes: string[] = [];
room.on("call-ended", ({ outcome }) => outcomes.push(outcome));
const { text } = await room.run("Add, write and search");
const handlers = watched.filter((name) => process.listenerCount(name) > 0);
await room.close();

const verdict: Verdict = (await loadTriage()).read("no, use pnpm instead", { running: "npm install" });
const refusal = await room.say("hello").catch((error) => error instanceof PosyError && error instanceof TriageError);
console.log(JSON.stringify({ text, outcomes, handlers, act: verdict.acts[0]?.kind, refusal }));

/** Never run. Each line fails to compile only if the declarations have not decayed to `any`. */
export function misuse(event: RoomEvent) {
  // @ts-expect-error
  room.on("no-such-event", () => {});
  // @ts-expect-error
  room.on("approval-given", ({ decision }) => decision === "maybe");
  // @ts-expect-error
  void openRoom({ approve: "sometimes" });
  // @ts-expect-error
  return event.text;
}
