import { en } from "zod/locales";
import * as z from "zod/mini";
import { type Command, commandSchema } from "../protocol/commands.ts";
import { messageOf } from "../protocol/errors.ts";
import type { LiveEvent } from "../protocol/events.ts";

z.config(en());

const TYPES = commandSchema.def.options.flatMap((option) => option.shape.type.def.values).join(", ");

export type Parsed = { command: Command } | { error: Extract<LiveEvent, { type: "error" }> };

/** Reads a command that came as JSON. A refusal names the fault, and carries the command's id if it has one. */
export function parseCommand(json: string): Parsed {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    return {
      error: {
        type: "error",
        message: `Not JSON (${messageOf(error)}). Send one object, such as {"type":"say","text":"hello"}.`,
      },
    };
  }
  return checkCommand(value);
}

/** The same, for one that has been parsed already. */
export function checkCommand(value: unknown): Parsed {
  const result = commandSchema.safeParse(value);
  if (result.success) return { command: result.data };

  const id = value instanceof Object && "id" in value && typeof value.id === "string" ? value.id : undefined;
  return { error: { type: "error", message: `Not a command. ${faultsIn(result.error)}.`.replace(/\?\.$/, "?"), id } };
}

export function faultsIn({ issues }: z.core.$ZodError): string {
  const faults = issues.map(({ code, path, message }) =>
    code === "invalid_union" && path[0] === "type"
      ? `"type" must be one of ${TYPES}`
      : `${path.join(".") || "the command"}: ${message}`,
  );
  return faults.join("; ");
}
