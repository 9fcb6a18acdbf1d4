import { messageOf, UserError } from "../protocol/errors.ts";

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}
type Validation<Args> = { readonly value: Args; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** A schema of any library that implements Standard Schema and Standard JSON Schema, as Zod 4 does. */
export interface StandardSchema<Args> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Validation<Args> | Promise<Validation<Args>>;
    readonly jsonSchema: { readonly input: (options: { readonly target: "draft-07" }) => Record<string, unknown> };
  };
}

export interface JsonSchema {
  type: "object";
  "~standard"?: never;
  [keyword: string]: unknown;
}

/** What the model is shown of a tool's parameters. */
export function jsonSchemaOf(tool: string, schema: StandardSchema<unknown> | JsonSchema): Record<string, unknown> {
  const fault = (text: string): UserError => new UserError(`defineTool: the parameters of ${tool} ${text}`);
  let json: Record<string, unknown>;
  try {
    const standard = schema["~standard"];
    if (standard && !standard.jsonSchema) throw new Error("this schema library does not offer one");
    json = JSON.parse(JSON.stringify(standard ? standard.jsonSchema.input({ target: "draft-07" }) : schema));
  } catch (error) {
    throw fault(`cannot be written as a JSON Schema (${messageOf(error)}). Give a JSON Schema, or a schema of Zod 4.`);
  }
  if (json.type !== "object") throw fault('must describe an object: z.object({…}), or {type: "object", …}.');
  const { $schema, ...parameters } = json;
  return parameters;
}

/** Reads a call's arguments. A refusal is worded for the model. */
export function readerOf<Args>(schema: StandardSchema<Args> | JsonSchema): (args: unknown) => Promise<Args> {
  let compiled: Promise<StandardSchema<unknown>> | undefined;
  return async (args) => {
    compiled ??= schema["~standard"] ? Promise.resolve(schema as StandardSchema<Args>) : compile(schema as JsonSchema);
    // A schema may hand back the very object, which belongs to the journal.
    const result = await (await compiled)["~standard"].validate(structuredClone(args));
    if (!result.issues) return result.value as Args;
    const faults = result.issues.map(({ path = [], message }) =>
      [...path.map((part) => String(typeof part === "object" ? part.key : part)), message].join(": "),
    );
    throw new Error(`Bad arguments. ${faults.join("; ")}.`);
  };
}

async function compile(schema: JsonSchema): Promise<StandardSchema<unknown>> {
  const { fromJSONSchema } = await import("zod");
  return fromJSONSchema(schema);
}
