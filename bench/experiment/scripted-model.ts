/** An obedient executor with no memory: each answer is worked out from the request alone. It never gives a verdict. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Reply, type SeenRequest, startModelServer } from "../../test/support/model-server.ts";
import { BUG, commandFor, TICKET } from "./repository.ts";
import type { Chore, Meaning } from "./wording.ts";

export const REPLY_MS = 300;
const BYTES_A_TOKEN = 4;

export type Tokens = Record<"executor" | "reception", number>;

export interface ScriptedModel {
  url: string;
  /** The sentences that it understands. One counts only once a request holds it, word for word. */
  phrases: Map<string, Meaning>;
  /** Requests that were dropped before their answer count too. */
  tokens: Tokens;
  violations: string[];
  close(): Promise<void>;
}

function callFor(chore: Chore): { tool: string; args: object } {
  const append = (path: string, heading: string, line: string): object => ({
    path,
    old_text: heading,
    new_text: `${heading}\n\n- ${line}`,
  });
  if (chore === "fix") return { tool: "edit", args: BUG };
  if (chore === "ticket") return { tool: "edit", args: append("NOTES.md", "# Notes", `Ticket: ${TICKET}`) };
  if (chore === "changelog") return { tool: "edit", args: append("CHANGELOG.md", "# Changes", "Ran the tests.") };
  return { tool: "bash", args: { command: commandFor(chore), ...(chore === "serve" && { background: true }) } };
}

function nextStep({ entries }: SeenRequest, phrases: Map<string, Meaning>): Reply {
  let left: Chore[] = [];
  let [asked, held, together] = [false, false, false];
  for (const entry of entries) {
    if (entry.role === "assistant") asked = false;
    if (entry.role === "tool") {
      held = /^(Not started|Interrupted)/m.test(entry.text);
      if (!held) left = left.filter((chore) => !entry.callId.startsWith(`${chore}_`));
    }
    if (entry.role !== "user") continue;
    for (const meaning of entry.text.split("\n").flatMap((line) => phrases.get(line) ?? [])) {
      const { adds = [], drops = [], first } = meaning;
      const kept = left.filter((chore) => drops !== "all" && !drops.includes(chore));
      left = first ? [...adds, ...kept] : [...kept, ...adds];
      asked ||= meaning.asks === true;
      together = meaning.together === true;
      // A mere question is no leave to take up what was interrupted.
      if (!meaning.asks || adds.length > 0) held = meaning.holds === true;
    }
  }
  const round = held ? [] : together ? left : left.slice(0, 1);
  const calls = round.map((chore) => ({ ...callFor(chore), id: `${chore}_${entries.length}` }));
  return { calls, text: asked ? "Here is the answer to that." : calls.length > 0 ? "" : "That is all for now." };
}

const tokensIn = (value: unknown): number => Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_A_TOKEN);

export async function startScriptedModel(): Promise<ScriptedModel> {
  const phrases = new Map<string, Meaning>();
  const tokens = { executor: 0, reception: 0 };
  const server = await startModelServer(async (request) => {
    const role = request.tools.includes("bash") ? "executor" : "reception";
    const reply = role === "executor" ? nextStep(request, phrases) : { text: "Here is the answer to that." };
    const usage = { input: tokensIn([request.body.messages, request.body.tools]), output: tokensIn(reply) };
    tokens[role] += usage.input + usage.output;
    await sleep(REPLY_MS);
    return { ...reply, usage };
  });
  return { url: server.url(), phrases, tokens, violations: server.violations, close: server.close };
}
