import { callsOf, type Message, textOf } from "../protocol/model.ts";
import { clipMiddle } from "../protocol/text.ts";

/** A message of an executor's history as plain text, for another model to read. Tool traffic is cut to `toolLimit`. */
export function recordOf(message: Message, toolLimit: number): string {
  switch (message.role) {
    case "user":
      return `[user${message.images ? ", with images" : ""}]\n${message.text}`;
    case "tool":
      return `[result of ${message.tool}]\n${clipMiddle(message.text, toolLimit)}`;
    case "assistant": {
      const calls = callsOf(message).map(({ tool, args }) => `${tool} ${clipMiddle(JSON.stringify(args), toolLimit)}`);
      return ["[agent]", textOf(message), ...calls].filter((line) => line !== "").join("\n");
    }
  }
}
