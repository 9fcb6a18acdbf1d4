import { join } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../protocol/errors.ts";
import { inTurn } from "../tools/files/change.ts";
import { encodingFault, readUserFile, writeUserFile } from "./files.ts";
import { type FileSettings, settingsJsonSchema, settingsSchema } from "./schema.ts";

export const SETTINGS_FILE = "settings.json";
const SCHEMA_FILE = "settings.schema.json";

/** Files of Posy's own that map names to text: keys by their owner, and trust by folder. */
type Table = "keys.json" | "trust.json";
const tableSchema = z.record(z.string(), z.string());

export async function readChecked<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
): Promise<z.infer<Schema> | undefined> {
  const text = readUserFile(path);
  return text === undefined ? undefined : (await import("./jsonc.ts")).parseChecked(text, path, schema);
}

export async function readSettings(home: string): Promise<FileSettings> {
  return (await readChecked(join(home, SETTINGS_FILE), settingsSchema)) ?? {};
}

/** Changes some of the user's settings and nothing else in the file. Undefined removes one. */
export async function saveSettings(home: string, changes: FileSettings): Promise<void> {
  await edit(join(home, SETTINGS_FILE), settingsSchema, changes, `{\n  "$schema": "./${SCHEMA_FILE}"\n}\n`);
  await writeUserFile(join(home, SCHEMA_FILE), `${JSON.stringify(settingsJsonSchema(), null, 2)}\n`);
}

export async function readTable(home: string, table: Table): Promise<Record<string, string>> {
  return (await readChecked(join(home, table), tableSchema)) ?? {};
}

export function saveInTable(home: string, table: Table, name: string, value: string | undefined): Promise<void> {
  return edit(join(home, table), tableSchema, { [name]: value }, "{\n}\n");
}

function edit(path: string, schema: z.ZodMiniType, changes: object, blank: string): Promise<void> {
  return inTurn(async () => {
    const [{ parseChecked }, { withKey }] = await Promise.all([import("./jsonc.ts"), import("./jsonc-edit.ts")]);
    const old = readUserFile(path) ?? blank;
    // A file with a mistake in it is left as it is.
    parseChecked(old, path, schema);
    const fault = encodingFault(path, old);
    if (fault) throw new UserError(fault);
    const text = Object.entries(changes).reduce((sofar, [key, value]) => withKey(sofar, key, value), old);
    parseChecked(text, path, schema);
    await writeUserFile(path, text);
  });
}
