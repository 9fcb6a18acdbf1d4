import { DIALECTS, type Dialect, type Entry, type Json } from "../support/model-dialects.ts";

const responses = DIALECTS["openai-responses"];

/** The Responses API as Codex's default model speaks it: the one tool, `exec`, takes a script and not JSON. */
export const codeMode: Dialect = {
  ...responses,
  read: (body) =>
    responses.read({
      input: body.input
        .filter((item: Json) => item.type !== "additional_tools")
        .map((item: Json) => ({ ...item, type: item.type?.replace("custom_tool_call", "function_call") })),
    }),
  write(answer) {
    const custom = (item: Json) =>
      item.type === "function_call" ? { ...item, type: "custom_tool_call", input: item.arguments } : item;
    const { content, ending } = responses.write(answer);
    return {
      content: content
        .filter(({ type }) => type !== "response.function_call_arguments.delta")
        .map((event) => (event.item ? { ...event, item: custom(event.item) } : event)),
      ending,
    };
  },
};

/** Google's streaming API, for the model named "scripted". */
export const gemini: Dialect = {
  base: "",
  path: "/v1beta/models/scripted:streamGenerateContent",
  read: (body) =>
    body.contents.flatMap(({ role, parts }: Json): Entry[] => {
      if (role === "model") {
        const text = parts.flatMap((part: Json) => part.text ?? []).join("");
        return [{ role: "assistant", text, callIds: parts.flatMap((part: Json) => part.functionCall?.id ?? []) }];
      }
      return parts.map(({ text = "", functionResponse: result }: Json) =>
        result ? { role: "tool", text: JSON.stringify(result.response), callId: result.id } : { role: "user", text },
      );
    }),
  write({ text, calls }) {
    const parts = [
      ...(text ? [{ text }] : []),
      ...calls.map(({ id, tool, json }) => ({ functionCall: { id, name: tool, args: JSON.parse(json) } })),
    ];
    return { content: [], ending: [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }] };
  },
};
