// The loop of a small agent with one tool. Like the real ones, it knows nothing of Posy.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const send = (record) => process.stdout.write(`${JSON.stringify(record)}\n`);

/** `readline` would end a line at U+2028 too. */
export async function listen(take) {
  let rest = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) take(JSON.parse(line));
  }
  process.exit();
}

writeFileSync(join(process.env.HOME, "agent.pid"), `${process.pid}`);

export class Conversation {
  /** Words for the next boundary. */
  queue = [];
  turn;

  constructor(id = `s${process.pid}`) {
    this.id = id;
    this.file = join(process.env.HOME, `${id}.json`);
    this.messages = existsSync(this.file) ? JSON.parse(readFileSync(this.file, "utf8")) : [];
  }

  /** Resolves with whether the turn was cancelled. */
  async run(text, on) {
    this.turn = new AbortController();
    const { signal } = this.turn;
    try {
      for (let words = [text], more = true; !signal.aborted && (more || words.length > 0); ) {
        for (const content of words) {
          this.messages.push({ role: "user", content });
          on.read?.(content);
        }
        writeFileSync(this.file, JSON.stringify(this.messages));
        more = await this.#step(on, signal);
        words = signal.aborted ? [] : await (on.next?.() ?? this.queue.splice(0));
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.turn = undefined;
    }
    return signal.aborted;
  }

  async #step(on, signal) {
    const tools = [{ type: "function", function: { name: "bash" } }];
    const body = JSON.stringify({ model: "scripted", messages: this.messages, tools });
    const response = await fetch(`${process.env.FAKE_MODEL}/chat/completions`, { method: "POST", body, signal });
    const stream = await response.text();
    if (!response.ok) throw new Error(`${response.status} ${stream}`);
    const deltas = [...stream.matchAll(/data: (\{[^\n]*)/g)].flatMap(
      ([, json]) => JSON.parse(json).choices[0]?.delta ?? [],
    );
    const calls = [];
    for (const { index, id, function: part } of deltas.flatMap((delta) => delta.tool_calls ?? [])) {
      calls[index] ??= { id, function: { name: part.name, arguments: "" } };
      calls[index].function.arguments += part.arguments;
    }
    const content = deltas.map((delta) => delta.content ?? "").join("");
    this.messages.push({ role: "assistant", content, tool_calls: calls });
    on.said(content);
    for (const { id, function: call } of calls) {
      const args = JSON.parse(call.arguments);
      const result = !signal.aborted && (await on.ask(id, args)) ? await runCommand(id, args, on, signal) : "Not run.";
      this.messages.push({ role: "tool", tool_call_id: id, content: result });
    }
    return calls.length > 0;
  }
}

async function runCommand(id, { command, background }, on, signal) {
  // As on another machine, nothing of the agent's environment is in the command's.
  const env = process.env.FAKE_FAULT === "elsewhere" ? { PATH: process.env.PATH } : process.env;
  const child = spawn("bash", ["-c", command], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  let output = "";
  child.stdout.on("data", (piece) => {
    output += piece;
    on.output(id, `${piece}`, output);
  });
  try {
    if (!background) await once(child, "exit", { signal });
  } catch {
    if (on.leavesCommands) return "Cancelled.";
    process.kill(-child.pid, "SIGKILL");
  }
  on.ended(id, output, !background && child.exitCode !== 0);
  return output;
}
