import type { Command } from "../../protocol/commands.ts";
import { LIMITS } from "../../protocol/limits.ts";

/** A command for the wire. A paste goes as its place in the text, `[start, end]`, and is not sent a second time. */
export function packCommand(command: Command): object {
  if (!("pasted" in command)) return command;
  const pasted = command.pasted?.map((paste) => {
    const start = command.text.indexOf(paste);
    return start < 0 ? paste : [start, start + paste.length];
  });
  return { ...command, pasted };
}

/** Takes anything. Places that come to more than a message could have held are left for the command's check to refuse. */
export function unpackCommand(value: unknown): unknown {
  const { text, pasted } = Object(value);
  if (typeof text !== "string" || !Array.isArray(pasted)) return value;
  let total = 0;
  const spelledOut = pasted.map((paste) => {
    if (!Array.isArray(paste) || !paste.every(Number.isInteger)) return paste;
    const part = text.slice(paste[0], paste[1]);
    total += part.length;
    return total <= LIMITS.lineBytes ? part : paste;
  });
  return { ...Object(value), pasted: spelledOut };
}
