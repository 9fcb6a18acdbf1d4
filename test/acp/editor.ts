import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { PassThrough, Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished } from "vitest";
import { type sandbox, until } from "../support/posy.ts";

const schemaPath = createRequire(import.meta.url).resolve("@agentclientprotocol/sdk/schema/v1/schema.json");
const schema = JSON.parse(readFileSync(schemaPath, "utf8"));
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ $defs: schema.$defs }, "acp");

/**
 * What is wrong with one message of the agent's. The schema's root lets anything pass as an extension, so each
 * message is held to the definition of its own method.
 */
export function faultsIn(message, methodOfRequest: Map<unknown, string>): string[] {
  const method = message.method ?? methodOfRequest.get(message.id);
  if (message.jsonrpc !== "2.0") return ["not JSON-RPC 2.0"];
  if (!message.error && method?.startsWith("_")) return [];
  const suffix = message.method ? (message.id === undefined ? "Notification" : "Request") : "Response";
  const name = message.error
    ? "Error"
    : Object.keys(schema.$defs).find((key) => schema.$defs[key]["x-method"] === method && key.endsWith(suffix));
  if (!name) return [`the protocol has no ${suffix} for ${method}`];
  const valid = ajv.validate(`acp#/$defs/${name}`, message.error ?? message.params ?? message.result);
  return valid ? [] : [`${name}: ${ajv.errorsText()} in ${JSON.stringify(message).slice(0, 400)}`];
}

export const words = (text: string): acp.ContentBlock[] => [{ type: "text", text }];

/** The official SDK's client, connected to `posy acp`. The test fails if any message of Posy's breaks the schema. */
export async function editor(
  box: Awaited<ReturnType<typeof sandbox>>,
  { flags = [...box.modelFlags, "--approve", "all"], capabilities = {}, cwd = box.root } = {},
) {
  const child = box.start(["acp", ...flags], { cwd });
  const [toAgent, fromAgent] = [new PassThrough(), new PassThrough()];
  const methodOfRequest = new Map<unknown, string>();
  /** Posy's messages as they were on the wire, before the SDK's forgiving parser. */
  const wire = [];
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  toAgent.pipe(child.stdin);
  createInterface(toAgent).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    if (method) methodOfRequest.set(id, method);
  });
  createInterface(child.stdout).on("line", (line) => wire.push(JSON.parse(line)));
  child.stdout.pipe(fromAgent);
  onTestFinished(() => {
    expect(wire.flatMap((message) => faultsIn(message, methodOfRequest))).toEqual([]);
    expect(box.model.violations).toEqual([]);
  });

  const permissions = [];
  const { agent } = acp
    .client()
    .onRequest("session/request_permission", ({ params, signal }) => {
      return new Promise((resolve) => {
        const choose = (optionId: string) => resolve({ outcome: { outcome: "selected", optionId } });
        permissions.push({ ...params, signal, choose, cancel: () => resolve({ outcome: { outcome: "cancelled" } }) });
      });
    })
    .onNotification("session/update", () => {})
    .connect(acp.ndJsonStream(Writable.toWeb(toAgent), Readable.toWeb(fromAgent)));
  const hello = await agent.request("initialize", { protocolVersion: 1, clientCapabilities: capabilities });

  function thread(sessionId: string) {
    const updates = (kind?: string) =>
      wire
        .filter(({ method, params }) => method === "session/update" && params.sessionId === sessionId)
        .map(({ params }) => params.update)
        .filter(({ sessionUpdate }) => kind === undefined || sessionUpdate === kind);
    /** The calls as an editor would hold them, with every update applied. */
    const cards = () => {
      const byId = new Map();
      for (const update of updates().filter(({ toolCallId }) => toolCallId)) {
        expect(update.sessionUpdate).toBe(byId.has(update.toolCallId) ? "tool_call_update" : "tool_call");
        byId.set(update.toolCallId, { ...byId.get(update.toolCallId), ...update });
      }
      return [...byId.values()];
    };
    const isReceipt = ({ toolCallId }) => toolCallId.startsWith("receipt:");
    const text = (kind = "agent_message_chunk") =>
      updates(kind)
        .map(({ content }) => content.text ?? "")
        .join("");
    const blocks = (prompt) => (typeof prompt === "string" ? words(prompt) : prompt);
    return {
      sessionId,
      updates,
      calls: () => cards().filter((card) => !isReceipt(card)),
      receipts: () => cards().flatMap((card) => (isReceipt(card) ? `${card.title} (${card.status})` : [])),
      text,
      shows: (part: string) => until(() => text().includes(part)),
      prompt(prompt: string | acp.ContentBlock[], _meta?) {
        const answer = Object.assign(agent.request("session/prompt", { sessionId, prompt: blocks(prompt), _meta }), {
          open: true,
        });
        answer.finally(() => Object.assign(answer, { open: false })).catch(() => {});
        return answer;
      },
      steer: (prompt, _meta?) => agent.request("_session/steering", { sessionId, prompt: blocks(prompt), _meta }),
      cancel: (_meta?) => agent.notify("session/cancel", { sessionId, _meta }),
    };
  }

  return {
    child,
    agent,
    hello,
    wire,
    thread,
    stderr: () => stderr,
    permission: (index = 0) => until(() => permissions[index]),
    permissions,
    async open(mcpServers: acp.McpServer[] = []) {
      return thread((await agent.request("session/new", { cwd: box.workspace, mcpServers })).sessionId);
    },
    async load(sessionId: string, method = "session/load") {
      await agent.request(method, { sessionId, cwd: box.workspace, mcpServers: [] });
      return thread(sessionId);
    },
  };
}
