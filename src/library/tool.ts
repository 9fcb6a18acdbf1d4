import * as z from "zod/mini";
import { flag } from "../protocol/commands.ts";
import { fields } from "../protocol/fields.ts";
import { clipMiddle, headline } from "../protocol/text.ts";
import type { CallContext, CallTraits, Tool, ToolResult } from "../protocol/tool.ts";
import { throttle } from "../tools/output/throttle.ts";
import { callback, check, words } from "./check.ts";
import { type JsonSchema, jsonSchemaOf, readerOf, type StandardSchema } from "./schema.ts";

const RESULT_CHARACTERS = 48_000;
const TAIL_CHARACTERS = 4096;
const TITLE_CHARACTERS = 200;
const REPORT_EVERY_MS = 50;
/** A sum of fractions can end a little over 1. */
const ROUNDING = 1e-6;

export interface ToolContext {
  /** The folder of the executor that made the call. A parallel executor has a worktree of its own. */
  workspace: string;
  /** Aborts on a stop or a redirect, if the tool's `interrupt` is `cancel`. */
  signal: AbortSignal;
  /** Adds a line to the call's live output, which screens and status answers show. */
  print(line: string): void;
  /** How much is done, from 0 to 1. At 0.9 or more, a redirect gives the call up to 3 s to finish. */
  progress(fraction: number | undefined): void;
}

export interface ToolDefinition<Args> {
  name: string;
  /** Tells the model what the tool does and when to use it. */
  description: string;
  /** A schema of an object. A call that does not fit it never reaches `run`. */
  parameters?: StandardSchema<Args> | JsonSchema;
  /** What a stop or a redirect does to a running call: `cancel` aborts its signal, and `block`, the default, waits. */
  interrupt?: "cancel" | "block";
  /** It changes nothing, so it may start while a remark is still being judged, and after a prohibition. */
  readOnly?: boolean;
  /** Ask before each call, or before those that the function picks. `approve: "all"` overrides it. */
  needsApproval?: boolean | ((args: Args) => boolean | Promise<boolean>);
  /** Names a call on screens and to triage, as a verb and its object. By default, the tool's name and arguments. */
  title?(args: Args): string;
  /**
   * The model reads what it returns: a string as it is, and anything else as JSON. To throw is to fail, or, once
   * `signal` has aborted, to be interrupted.
   */
  run(args: Args, context: ToolContext): unknown;
}

const definitionSchema = fields({
  name: z.string().check(z.regex(/^[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, "_" or "-"')),
  description: words,
  parameters: z.optional(z.custom((value) => Object(value) === value, "must be a schema")),
  interrupt: z.optional(z.enum(["cancel", "block"])),
  readOnly: flag,
  needsApproval: z.optional(z.union([z.boolean(), callback], "must be a boolean or a function")),
  title: z.optional(callback),
  run: callback,
});

/** Makes a tool for the `tools` of `openRoom`. */
export function defineTool<Args = Record<string, unknown>>(definition: ToolDefinition<Args>): Tool {
  check("defineTool: definition", definitionSchema, definition);
  const { name, description, parameters = { type: "object", properties: {} } as const } = definition;
  const read = readerOf(parameters);
  return {
    spec: { name, description, parameters: jsonSchemaOf(name, parameters) },
    inspect: async (given) => traitsOf(definition, await read(given), JSON.stringify(given)),
    run: async (given, context) => run(definition, await read(given), context),
  };
}

async function traitsOf<Args>(definition: ToolDefinition<Args>, args: Args, json: string): Promise<CallTraits> {
  const { name, interrupt, readOnly = false, needsApproval = false } = definition;
  const asks = typeof needsApproval === "function" ? await needsApproval(args) : needsApproval;
  const consent = { reason: `uses the tool ${name}`, reasonInChinese: `要使用工具 ${name}`, grants: [`Use ${name}`] };
  return {
    // Nobody can approve what they are not shown.
    title: String(
      definition.title?.(args) ?? (asks ? `${name} ${json}` : headline(`${name} ${json}`, TITLE_CHARACTERS)),
    ),
    changes: !readOnly,
    interrupt,
    // The program's own tools are trusted as far as edits are, so `approve: "ask"` still asks about them.
    consent: asks ? { kind: "command", ...consent } : readOnly ? undefined : { kind: "edit", ...consent },
  };
}

async function run<Args>(definition: ToolDefinition<Args>, args: Args, call: CallContext): Promise<ToolResult> {
  const { workspace, signal } = call;
  let tail = "";
  let done: number | undefined;
  const outputs = throttle(() => call.output(tail.toWellFormed()), REPORT_EVERY_MS);
  const estimates = throttle(() => call.progress(done), REPORT_EVERY_MS);
  const context: ToolContext = {
    workspace,
    signal,
    print(line): void {
      tail = `${tail}${line}\n`.slice(-TAIL_CHARACTERS);
      outputs.poke();
    },
    progress(fraction): void {
      if (fraction !== undefined && !(fraction >= 0 && fraction <= 1 + ROUNDING))
        throw new RangeError(`progress takes a fraction from 0 to 1, not ${fraction}.`);
      done = fraction && Math.min(fraction, 1);
      estimates.poke();
    },
  };

  try {
    const result = await definition.run(args, context);
    const text = typeof result === "string" ? result : JSON.stringify(result);
    return { text: clipMiddle(text || "(no output)", RESULT_CHARACTERS) };
  } catch (error) {
    if (signal.aborted) return { text: tail.toWellFormed(), interrupted: true };
    throw error;
  } finally {
    outputs.finish();
    estimates.finish();
  }
}
