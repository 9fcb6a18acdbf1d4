import { closest, distance } from "fastest-levenshtein";
import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { UserError } from "../protocol/errors.ts";
import { ACT_KINDS, STOP_SCOPES } from "../protocol/verdict.ts";

const NEAR = 2;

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

/** An object in which a misspelt key is an error, since it would otherwise be passed over in silence. */
export function fields<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const advice = (key: string): string =>
    distance(key, closest(key, known)) <= NEAR
      ? `Did you mean "${closest(key, known)}"?`
      : `There is: ${known.join(", ")}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? `there is no "${issue.keys[0]}". ${advice(issue.keys[0] ?? "")}` : undefined,
  });
}

export const words = z.string().check(z.refine((text) => text.trim() !== "", "must not be empty"));
export const flag = z.optional(z.boolean());
export const callback = z.custom((value) => typeof value === "function", "must be a function");
export const scope = z.optional(z.enum(STOP_SCOPES));
export const act = fields({
  kind: z.enum(ACT_KINDS),
  scope,
  target: z.optional(words),
  afterwards: flag,
  forbidding: flag,
});

export function hasMethod(value: unknown, name: string): boolean {
  return typeof Object(value)[name] === "function";
}
