import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import * as acp from "@agentclientprotocol/sdk";

const DIST = new URL("../../dist/", import.meta.url);

export interface Place {
  workspace: string;
  env: NodeJS.ProcessEnv;
  baseUrl: string;
}

export interface Client {
  /** Resolves when the user would see it: the answer to an aside or a stop, and otherwise the receipt. */
  say(text: string, awaits: "reply" | "receipt", paste?: string): Promise<unknown>;
  close(): Promise<unknown>;
}

function start(command: string, { workspace: cwd, env, baseUrl }: Place) {
  const args = [command, "--base-url", baseUrl, "--model", "scripted", "--approve", "all"];
  const posy = fileURLToPath(new URL("posy.js", DIST));
  const child = spawn(process.execPath, [posy, ...args], { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  return { child, close: () => Promise.all([once(child, "exit"), child.kill()]) };
}

async function rpc(place: Place): Promise<Client> {
  const { child, close } = start("rpc", place);
  const events = new EventEmitter().setMaxListeners(0);
  createInterface(child.stdout).on("line", (line) => {
    const { type, remark = "", message } = JSON.parse(line);
    if (type === "error") throw new Error(message);
    events.emit(type + remark);
  });
  await once(events, "ready");
  return {
    say(text, awaits, paste) {
      const id = crypto.randomUUID();
      const words = paste ? { text: `${text}\n${paste}`, pasted: [paste] } : { text };
      child.stdin.write(`${JSON.stringify({ type: "say", id, ...words })}\n`);
      return once(events, awaits + id);
    },
    close,
  };
}

async function editor(place: Place): Promise<Client> {
  const { child, close } = start("acp", place);
  const events = new EventEmitter();
  const { agent } = acp
    .client()
    .onNotification("session/update", ({ params: { update } }) => {
      const isReceipt = "toolCallId" in update && update.toolCallId.startsWith("receipt:");
      if (isReceipt && "title" in update && update.title?.includes("→")) events.emit("receipt");
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>));
  await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION });
  const { sessionId } = await agent.request("session/new", { cwd: place.workspace, mcpServers: [] });
  return {
    say(text, awaits, paste) {
      const prompt: acp.ContentBlock[] = [{ type: "text", text: paste ? `${text} ` : text }];
      if (paste) prompt.push({ type: "resource", resource: { uri: "file:///build.log", text: paste } });
      const answer = agent.request("session/prompt", { sessionId, prompt });
      if (awaits === "reply") return answer;
      // An order's prompt stays open for the whole turn, which closing cuts short.
      answer.catch(() => {});
      events.removeAllListeners();
      return once(events, "receipt");
    },
    close,
  };
}

async function library(place: Place): Promise<Client> {
  const { openRoom }: typeof import("posy") = await import(new URL("index.js", DIST).href);
  const room = await openRoom({ ...place, model: "scripted", approve: "all" });
  return {
    say: (text, _awaits, paste) => (paste ? room.say(`${text}\n${paste}`, { pasted: [paste] }) : room.say(text)),
    close: room.close,
  };
}

export const CLIENTS = { RPC: rpc, ACP: editor, library };
