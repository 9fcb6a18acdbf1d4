/** How the scripted model reads and writes each of the three APIs. */

// biome-ignore lint/suspicious/noExplicitAny: tests reach freely into what was on the wire
export type Json = any;

export type Api = "openai-completions" | "openai-responses" | "anthropic-messages";

export type Entry =
  | { role: "system" | "user"; text: string }
  | { role: "assistant"; text: string; callIds: string[] }
  | { role: "tool"; text: string; callId: string };

export interface Answer {
  model: string;
  /** Counts the server's replies, to keep ids and signatures apart. */
  serial: number;
  thinking: string;
  text: string;
  calls: { id: string; tool: string; json: string }[];
  /** `input` leaves out the cached tokens. */
  usage: { input: number; output: number; cacheRead: number };
  cut: boolean;
}

export interface Dialect {
  /** What a base URL adds to the origin. */
  base: string;
  path: string;
  read(body: Json): Entry[];
  /** The events that carry the answer, and those that say it is whole. */
  write(answer: Answer): { content: Json[]; ending: Json[] };
}

function textIn(content: Json): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.flatMap((block) => block.text ?? []).join("\n");
}

/** Two deltas, so that clients have to put them together. */
function halves(text: string): string[] {
  const characters = [...text];
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter(Boolean);
}

function spoken({ role, content }: Json): Entry {
  return { role: role === "user" ? "user" : "system", text: textIn(content) };
}

const completions: Dialect = {
  base: "/v1",
  path: "/v1/chat/completions",
  read: (body) =>
    body.messages.map((message: Json): Entry => {
      const text = textIn(message.content);
      if (message.role === "tool") return { role: "tool", text, callId: message.tool_call_id };
      if (message.role !== "assistant") return spoken(message);
      return { role: "assistant", text, callIds: (message.tool_calls ?? []).map((call: Json) => call.id) };
    }),
  write({ model, serial, thinking, text, calls, usage, cut }) {
    const head = { id: `chatcmpl-${serial}`, object: "chat.completion.chunk", model };
    const deltas = [
      { role: "assistant" },
      ...halves(thinking).map((reasoning_content) => ({ reasoning_content })),
      ...halves(text).map((content) => ({ content })),
      ...calls.flatMap(({ id, tool, json }, index) => [
        { tool_calls: [{ index, id, type: "function", function: { name: tool, arguments: "" } }] },
        ...halves(json).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ];
    const finish_reason = cut ? "length" : calls.length > 0 ? "tool_calls" : "stop";
    const tokens = {
      prompt_tokens: usage.input + usage.cacheRead,
      prompt_tokens_details: { cached_tokens: usage.cacheRead },
      completion_tokens: usage.output,
    };
    return {
      content: deltas.map((delta) => ({ ...head, choices: [{ index: 0, delta }] })),
      ending: [
        { ...head, choices: [{ index: 0, delta: {}, finish_reason }] },
        { ...head, choices: [], usage: tokens },
        "[DONE]",
      ],
    };
  },
};

const responses: Dialect = {
  base: "/v1",
  path: "/v1/responses",
  read(body) {
    const entries: Entry[] = [];
    // One answer is a run of items here: its reasoning, its text and each of its calls.
    const answer = () => {
      if (entries.at(-1)?.role !== "assistant") entries.push({ role: "assistant", text: "", callIds: [] });
      return entries.at(-1) as Extract<Entry, { role: "assistant" }>;
    };
    for (const item of body.input) {
      if (item.type === "function_call_output") {
        entries.push({ role: "tool", text: textIn(item.output), callId: item.call_id });
      } else if (item.type === "function_call") answer().callIds.push(item.call_id);
      else if (item.type === "reasoning") answer();
      else if (item.role === "assistant") answer().text += textIn(item.content);
      else entries.push(spoken(item));
    }
    return entries;
  },
  write({ model, serial, thinking, text, calls, usage, cut }) {
    const items: { start: Json; whole: Json; deltaType: string; streamed: string }[] = [];
    if (thinking) {
      items.push({
        start: { type: "reasoning", id: `rs_${serial}`, summary: [] },
        whole: { summary: [{ type: "summary_text", text: thinking }], encrypted_content: `signature-${serial}` },
        deltaType: "response.reasoning_summary_text.delta",
        streamed: thinking,
      });
    }
    if (text) {
      items.push({
        start: { type: "message", id: `msg_${serial}`, role: "assistant", content: [] },
        whole: { content: [{ type: "output_text", text, annotations: [] }] },
        deltaType: "response.output_text.delta",
        streamed: text,
      });
    }
    for (const [index, { id, tool, json }] of calls.entries()) {
      items.push({
        start: { type: "function_call", id: `fc_${serial}_${index}`, call_id: id, name: tool, arguments: "" },
        whole: { arguments: json },
        deltaType: "response.function_call_arguments.delta",
        streamed: json,
      });
    }
    const head = { id: `resp_${serial}`, object: "response", model };
    const status = cut ? "incomplete" : "completed";
    const response = {
      ...head,
      status,
      incomplete_details: cut ? { reason: "max_output_tokens" } : null,
      output: items.map(({ start, whole }) => ({ ...start, ...whole })),
      usage: {
        input_tokens: usage.input + usage.cacheRead,
        input_tokens_details: { cached_tokens: usage.cacheRead },
        output_tokens: usage.output,
        total_tokens: usage.input + usage.cacheRead + usage.output,
      },
    };
    return {
      content: [
        { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
        ...items.flatMap(({ start, deltaType, streamed }, output_index) => [
          { type: "response.output_item.added", output_index, item: start },
          ...halves(streamed).map((delta) => ({ type: deltaType, output_index, item_id: start.id, delta })),
          { type: "response.output_item.done", output_index, item: response.output[output_index] },
        ]),
      ],
      ending: [{ type: `response.${status}`, response }],
    };
  },
};

const anthropic: Dialect = {
  base: "",
  path: "/v1/messages",
  read: (body) => [
    { role: "system", text: textIn(body.system) },
    ...body.messages.flatMap(({ role, content }: Json): Entry[] => {
      const blocks: Json[] = Array.isArray(content) ? content : [{ type: "text", text: content }];
      if (role === "assistant") {
        const callIds = blocks.flatMap((block) => (block.type === "tool_use" ? [block.id] : []));
        return [{ role, text: textIn(blocks), callIds }];
      }
      return blocks.map((block) =>
        block.type === "tool_result"
          ? { role: "tool", text: textIn(block.content), callId: block.tool_use_id }
          : spoken({ role, content: block.text }),
      );
    }),
  ],
  write({ model, serial, thinking, text, calls, usage, cut }) {
    const blocks: { start: Json; deltas: Json[] }[] = [];
    if (thinking) {
      const deltas = halves(thinking).map((piece) => ({ type: "thinking_delta", thinking: piece }));
      const signature = { type: "signature_delta", signature: `signature-${serial}` };
      blocks.push({ start: { type: "thinking", thinking: "" }, deltas: [...deltas, signature] });
    }
    if (text) {
      const deltas = halves(text).map((piece) => ({ type: "text_delta", text: piece }));
      blocks.push({ start: { type: "text", text: "" }, deltas });
    }
    for (const { id, tool, json } of calls) {
      const deltas = halves(json).map((partial_json) => ({ type: "input_json_delta", partial_json }));
      blocks.push({ start: { type: "tool_use", id, name: tool, input: {} }, deltas });
    }
    const tokens = { input_tokens: usage.input, cache_read_input_tokens: usage.cacheRead, output_tokens: 0 };
    const stop_reason = cut ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
    return {
      content: [
        { type: "message_start", message: { id: `msg_${serial}`, role: "assistant", model, usage: tokens } },
        ...blocks.flatMap(({ start, deltas }, index) => [
          { type: "content_block_start", index, content_block: start },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ]),
      ],
      ending: [
        { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } },
        { type: "message_stop" },
      ],
    };
  },
};

export const DIALECTS: Record<Api, Dialect> = {
  "openai-completions": completions,
  "openai-responses": responses,
  "anthropic-messages": anthropic,
};
