import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import type { CallContext, CallTraits, Consent, Tool, ToolResult } from "../protocol/tool.ts";

interface Definition<Shape extends z.core.$ZodShape, Args = z.infer<z.ZodMiniObject<Shape>>> {
  name: string;
  description: string;
  parameters: Shape;
  inspect(args: Args, workspace: string): CallTraits | Promise<CallTraits>;
  run?(args: Args, context: CallContext): Promise<ToolResult>;
}

/** For a call of which nothing is known. It asks every time. */
export const UNCHECKED: Consent = {
  kind: "command",
  reason: "cannot be checked beforehand",
  reasonInChinese: "事先无法检查",
  grants: [],
};

/** Makes a tool whose spec and whose check of arguments come from one schema. */
export function defineTool<Shape extends z.core.$ZodShape>(definition: Definition<Shape>): Tool {
  const { name, description, inspect, run } = definition;
  const schema = z.object(definition.parameters);
  const { $schema, ...parameters } = z.toJSONSchema(schema, { io: "input" });

  function check(args: unknown): z.infer<typeof schema> {
    const parsed = schema.safeParse(withoutNulls(args), { error: english().localeError });
    if (parsed.success) return parsed.data;
    const faults = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
    const names = Object.keys(definition.parameters).map((key) =>
      parameters.required?.includes(key) ? key : `${key}?`,
    );
    throw new Error(`Bad arguments. ${faults.join("; ")}. ${name} takes {${names.join(", ")}}.`);
  }

  return {
    spec: { name, description, parameters },
    inspect: async (args, workspace) => inspect(check(args), workspace),
    ...(run && { run: async (args, context) => run(check(args), context) }),
  };
}

/** Many models fill an optional argument with null. */
function withoutNulls(args: unknown): unknown {
  if (typeof args !== "object" || args === null) return args;
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
}

export function described<Schema extends z.core.$ZodType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

/** Text that is handed to the system, which takes no NUL. */
export const filled = (): z.ZodMiniString<string> =>
  z.string().check(
    z.refine((text) => text.trim() !== "", "must not be empty"),
    z.refine((text) => !text.includes("\0"), "must not hold a NUL character"),
  );

export const count = (): z.ZodMiniNumber<number> =>
  z.number().check(z.minimum(1), z.refine(Number.isInteger, "must be a whole number"));

export const jobId = (): z.ZodMiniString<string> =>
  described(z.string().check(z.refine((id) => /^s\d{1,15}$/.test(id), "must be a job's id, such as s12")), "e.g. s12");
