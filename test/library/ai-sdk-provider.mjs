// Preloaded before the AI SDK example: a scripted model that exports as CSV, and as JSON once it has been told to.
import { MockLanguageModelV3, MockProviderV3 } from "ai/test";

const scripted = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const results = prompt.flatMap(({ role, content }) =>
      role === "tool" ? content.map(({ output }) => output.value) : [],
    );
    const format = JSON.stringify(prompt).includes("JSON instead") ? "JSON" : "CSV";
    const input = JSON.stringify({ table: "orders", format });
    const content = results.includes("Exported.")
      ? [{ type: "text", text: results.join(" ") }]
      : [{ type: "tool-call", toolCallId: `call-${prompt.length}`, toolName: "exportTable", input }];
    return { content, finishReason: { unified: "stop" }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  },
});
globalThis.AI_SDK_DEFAULT_PROVIDER = new MockProviderV3({ languageModels: { scripted } });
