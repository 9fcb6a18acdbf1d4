import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { UserError } from "../protocol/errors.ts";

// Programs know it by this name, and bundling would leave it with a letter.
for (const holder of [UserError, UserError.prototype])
  Object.defineProperty(holder, "name", { value: "PosyError", writable: true });

/** Throws unless `value` fits. `what` names the argument, as in "openRoom: options". */
export function check(what: string, schema: z.core.$ZodType, value: unknown): void {
  const parsed = z.safeParse(schema, value, { error: english().localeError });
  if (parsed.success) return;
  const faults = parsed.error.issues.slice(0, 3).map(({ path, message }) => {
    const place = z.core.toDotPath(path);
    return `${what}${place === "" || place.startsWith("[") ? "" : "."}${place}: ${message.replace("Invalid input: ", "")}`;
  });
  throw new UserError(faults.join("; "));
}

export const words = z.string().check(z.refine((text) => text.trim() !== "", "must not be empty"));
export const callback = z.custom((value) => typeof value === "function", "must be a function");

export function hasMethod(value: unknown, name: string): boolean {
  return typeof Object(value)[name] === "function";
}
