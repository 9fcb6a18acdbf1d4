import { readFile } from "node:fs/promises";
import { z } from "zod";
import { messageOf, UserError } from "../protocol/errors.ts";
import { ACT_KINDS, STOP_SCOPES, type TriageCase } from "../protocol/verdict.ts";

/** Exporters write an absent field as null. */
function optional<Value>(type: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> {
  return z.preprocess((value) => value ?? undefined, type.optional()).optional();
}

const executor = z.object({
  name: z.string(),
  task: z.string().nullable().default(null),
  running: z.string().nullable().default(null),
  background: optional(z.array(z.string())),
});

const remark = z.object({
  text: z.string(),
  context: z
    .object({ executors: z.array(executor), lastReply: optional(z.string()), lastRemark: optional(z.string()) })
    .default({ executors: [] }),
});

const act = z.object({
  kind: z.enum(ACT_KINDS),
  scope: optional(z.enum(STOP_SCOPES)),
  target: optional(z.string()),
  afterwards: optional(z.boolean()),
  forbidding: optional(z.boolean()),
});

const triageCase = remark.extend({
  text: z.string().regex(/\S/, "is empty"),
  acts: z.array(act).min(1),
  tags: optional(z.array(z.string())),
});

function parseLine<Value>(line: string, schema: z.ZodType<Value>): Value {
  let json: unknown;
  try {
    json = JSON.parse(line.trim());
  } catch (error) {
    throw new UserError(`not JSON, and each line must hold one whole object (${messageOf(error)})`);
  }
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || "the line"}: ${message}`);
  throw new UserError(faults.slice(0, 3).join("; "));
}

/** One line of input to `posy triage`. Throws a UserError that names the fault. */
export function parseRemark(line: string): Pick<TriageCase, "text" | "context"> {
  return parseLine(line, remark);
}

export interface CaseFile {
  cases: TriageCase[];
  /** One for each bad line, as `FILE:LINE: cause`. */
  problems: string[];
}

export function parseCases(text: string, fileName: string): CaseFile {
  const file: CaseFile = { cases: [], problems: [] };
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    if (line.trim() === "") continue;
    try {
      file.cases.push(parseLine(line, triageCase));
    } catch (error) {
      file.problems.push(`${fileName}:${index + 1}: ${messageOf(error)}`);
    }
  }
  return file;
}

/** Reads every good line of a case file. Throws a UserError when the file cannot be read at all. */
export async function readCaseFile(path: string): Promise<CaseFile> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new UserError(`Cannot read the case file ${path}: ${messageOf(error)}`);
  });
  try {
    return parseCases(new TextDecoder("utf-8", { fatal: true }).decode(bytes), path);
  } catch {
    throw new UserError(`${path} is not UTF-8 text. Save it as UTF-8 and try again.`);
  }
}

/** A case as one line of a case file, with its line end. */
export function formatCase({ text, context, acts, tags }: TriageCase): string {
  return `${JSON.stringify({ text, context, acts, tags })}\n`;
}
