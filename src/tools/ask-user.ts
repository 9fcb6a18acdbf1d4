import { defineTool, filled } from "./define.ts";

export const askUser = defineTool({
  name: "ask_user",
  description: "Ask the user a question and wait for the answer. Only for what you cannot find out or decide.",
  parameters: { question: filled() },
  inspect: ({ question }) => ({
    title: "Ask the user",
    changes: false,
    interrupt: "cancel",
    request: { kind: "ask", question },
  }),
});
