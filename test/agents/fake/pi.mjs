// An agent that speaks Pi's RPC mode, and loads extensions as Pi does.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Conversation, listen, send } from "./loop.mjs";

const string = { type: "string" };
const { values } = parseArgs({ options: { mode: string, extension: string, "session-id": string } });
const hooks = {};
const extension = await import(`data:text/javascript,${encodeURIComponent(readFileSync(values.extension, "utf8"))}`);
extension.default({ on: (name, hook) => (hooks[name] = hook) });

let conversation = new Conversation(values["session-id"]);
const dialogs = [];
const ui = {
  confirm: (title, message) =>
    new Promise((resolve) =>
      send({ type: "extension_ui_request", id: dialogs.push(resolve), method: "confirm", title, message }),
    ),
};
const ended = (message) => send({ type: "message_end", message });

const on = {
  next: () => conversation.queue.splice(0, 1),
  read: (text) => ended({ role: "user", content: [{ text }] }),
  said(delta) {
    send({ type: "message_update", assistantMessageEvent: { type: "text_delta", delta } });
    ended({ role: "assistant", stopReason: "stop" });
  },
  ask: async (toolCallId, input) => !(await hooks.tool_call({ toolCallId, toolName: "bash", input }, { ui }))?.block,
  output: (toolCallId, _, text) =>
    send({ type: "tool_execution_update", toolCallId, partialResult: { content: [{ text }] } }),
  ended: (toolCallId, text, isError) =>
    send({ type: "tool_execution_end", toolCallId, isError, result: { content: [{ text }] } }),
};

const commands = {
  get_state: () => ({ sessionId: conversation.id, messageCount: conversation.messages.length }),
  new_session() {
    conversation = new Conversation();
  },
  prompt({ message }) {
    conversation
      .run(message, on)
      .catch((error) => ended({ role: "assistant", stopReason: "error", errorMessage: error.message }))
      .then(() => send({ type: "agent_settled" }));
  },
  steer: ({ message }) => void conversation.queue.push(message),
  clear_queue: () => ({ steering: conversation.queue.splice(0) }),
  abort: () => conversation.turn?.abort(),
};

listen(({ id, type, ...fields }) => {
  if (type === "extension_ui_response") dialogs[id - 1](fields.confirmed);
  else send({ type: "response", id, success: true, data: commands[type](fields) });
});
