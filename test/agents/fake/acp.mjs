// An ACP agent with the habits of whichever real one its argument names. "plain" offers only the bare protocol.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { Conversation, listen, send } from "./loop.mjs";

const HABITS = {
  plain: { name: "plain", leavesCommands: true },
  claude: { name: "@agentclientprotocol/claude-agent-acp", steers: true, echoes: true, output: "delta" },
  codex: { name: "@agentclientprotocol/codex-acp", steers: true, leavesCommands: true, output: "delta" },
  qwen: { name: "qwen-code", pulls: true },
  opencode: { name: "OpenCode", joins: true, output: "snapshot" },
};
const habits = HABITS[process.argv[2]];
const { FAKE_FAULT: fault } = process.env;

if (process.argv[3] === "debug") {
  console.log(process.env.FAKE_CONFIG ?? "{}");
  process.exit();
}

let conversation;
let running;
const answers = [];
const notify = (method, params) => send({ jsonrpc: "2.0", method, params: { sessionId: conversation.id, ...params } });
const request = (method, params) =>
  new Promise((resolve) =>
    send({ jsonrpc: "2.0", id: answers.push(resolve), method, params: { sessionId: conversation.id, ...params } }),
  );
const update = (sessionUpdate, fields) => notify("session/update", { update: { sessionUpdate, ...fields } });
const textIn = (blocks) => blocks.map((block) => block.text ?? `[${block.mimeType}]`).join("\n");
/** For the test to read. */
const keep = (name, value) => writeFileSync(`${process.env.HOME}/${name}.json`, JSON.stringify(value));
const content = (text) => [{ type: "content", content: { type: "text", text } }];

const on = {
  leavesCommands: habits.leavesCommands,
  read: (text) =>
    habits.echoes && notify("_claude/sdkMessage", { message: { isReplay: true, message: { content: [{ text }] } } }),
  said: (text) => update("agent_message_chunk", { content: { type: "text", text } }),
  async ask(toolCallId, rawInput) {
    const nature = rawInput.command === ": edit" ? { kind: "edit", locations: [{ path: "a" }] } : { kind: "execute" };
    update("tool_call", { toolCallId, title: "Terminal", ...nature, status: "pending", rawInput: {} });
    const kinds = [...(fault === "ask-rule" ? [] : ["allow_always"]), "allow_once", "reject_once"];
    const options = kinds.map((kind) => ({ optionId: kind, name: kind, kind }));
    const { outcome } = await request("session/request_permission", { toolCall: { toolCallId, rawInput }, options });
    const allowed = outcome.optionId === "allow_once";
    update("tool_call_update", { toolCallId, status: allowed ? "in_progress" : "failed" });
    return allowed;
  },
  output(toolCallId, data, all) {
    if (habits.output === "delta")
      update("tool_call_update", { toolCallId, _meta: { terminal_output_delta: { data } } });
    if (habits.output === "snapshot") update("tool_call_update", { toolCallId, content: content(all) });
  },
  ended: (toolCallId, output, failed) =>
    update("tool_call_update", { toolCallId, status: failed ? "failed" : "completed", content: content(output) }),
  next:
    habits.pulls && (async () => (await request("craft/drainMidTurnQueue")).items.map((item) => textIn(item.content))),
};

const methods = {
  initialize() {
    if (fault === "noisy") console.log('Starting up\n{"level":"info"}');
    return {
      protocolVersion: fault === "future" ? 9 : 1,
      agentInfo: { name: habits.name, version: "1" },
      agentCapabilities: {
        loadSession: true,
        mcpCapabilities: { http: true },
        promptCapabilities: { image: habits.steers },
      },
      _meta: { steering: { supported: habits.steers } },
    };
  },
  "session/new"({ mcpServers }) {
    keep("started", { mcpServers, env: process.env });
    if (fault === "signed-out") throw { code: -32000, message: "Authentication required" };
    conversation = new Conversation();
    if (fault === "noisy") update("of_a_later_version", {});
    const currentModeId = process.env.FAKE_MODE;
    return { sessionId: conversation.id, modes: currentModeId && { currentModeId, availableModes: [] } };
  },
  "session/set_mode": ({ modeId }) => keep("mode", modeId) ?? {},
  "session/load"({ sessionId }) {
    conversation = new Conversation(sessionId);
    if (conversation.messages.length === 0) throw { code: -32002, message: "No such session" };
    on.said("Replayed.");
    return {};
  },
  async "session/prompt"({ prompt }) {
    if (fault === "late-helper")
      writeFileSync("helper.pid", `${spawn("tail", ["-f", "/dev/null"], { detached: true }).pid}`);
    if (conversation.turn && habits.joins) conversation.queue.push(textIn(prompt));
    else {
      conversation.turn?.abort();
      await running?.catch(() => {});
      running = conversation.run(textIn(prompt), on);
    }
    return { stopReason: (await running) ? "cancelled" : "end_turn" };
  },
  "session/cancel"() {
    if (fault === "stubborn") return;
    conversation.queue = [];
    conversation.turn?.abort();
  },
  "_session/steering"({ prompt }) {
    if (!conversation.turn) return { outcome: "promptRequired" };
    conversation.queue.push(textIn(prompt));
    return { outcome: "injected" };
  },
};

listen(async ({ id, method, params, result }) => {
  if (!method) return answers[id - 1]?.(result);
  try {
    if (!methods[method]) throw { code: -32601, message: "Method not found" };
    const result = await methods[method](params);
    if (id !== undefined) send({ jsonrpc: "2.0", id, result });
  } catch ({ code = -32603, message }) {
    send({ jsonrpc: "2.0", id, error: { code, message } });
  }
});
