import { distance } from "fastest-levenshtein";
// The package's main file loads its parts in a way that a bundler cannot follow.
import * as jsonc from "jsonc-parser/lib/esm/main.js";
import type * as z from "zod/mini";
import { UserError } from "../protocol/errors.ts";
import { headline } from "../protocol/text.ts";

const MAX_DEPTH = 32;
const MISTAKES_SHOWN = 10;

const SYNTAX: Record<string, string> = {
  InvalidSymbol: "this is not JSON. Put names and text in straight double quotes, and use a plain colon and comma",
  PropertyNameExpected: "a name in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "something follows the last }",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a closing quote is missing",
  InvalidEscapeCharacter: "a backslash must be written twice",
};
const KINDS: Record<string, string> = {
  string: "text in double quotes",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  array: "a list in [ ]",
  object: "an object in { }",
  record: "an object in { }",
};

/** JSON as people write it. Each mistake names its key and line, and never quotes a value, which may be a secret. */
export function parseChecked<Schema extends z.ZodMiniType>(
  text: string,
  path: string,
  schema: Schema,
): z.infer<Schema> {
  const at = (offset: number, problem: string): string =>
    `${path}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${problem}.`;
  const tree = parseTree(withPlainSpaces(text), at);
  const parsed = schema.safeParse(tree ? jsonc.getNodeValue(tree) : {}, { reportInput: true });
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues
    .flatMap((issue) => explain(issue, schema))
    .slice(0, MISTAKES_SHOWN)
    .map(({ keys, problem }) =>
      at(offsetOf(tree, keys), `${keys.length > 0 ? `"${headline(keys.join("."), 120)}"` : "the file"} ${problem}`),
    );
  throw new UserError(mistakes.join("\n"));
}

/** Web pages and input methods leave spaces that JSON does not know. Each keeps its place, and strings keep theirs. */
export function withPlainSpaces(text: string): string {
  return text.replace(/("(?:\\.|[^"\\\r\n])*"?)|[\p{Zs}\u200B\uFEFF]/gu, (_, string?: string) => string ?? " ");
}

function parseTree(text: string, at: (offset: number, problem: string) => string): jsonc.Node | undefined {
  const refuse = (offset: number, problem: string): never => {
    throw new UserError(at(offset, problem));
  };
  const open: Set<string>[] = [];
  const enter = (offset: number): void => {
    if (open.push(new Set()) > MAX_DEPTH) refuse(offset, `this is nested over ${MAX_DEPTH} deep`);
  };
  const leave = (): void => void open.pop();
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  jsonc.visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, offset): void {
        if (open.at(-1)?.has(key)) refuse(offset, `"${headline(key, 120)}" is set twice. Keep one`);
        open.at(-1)?.add(key);
      },
      onError: (code, offset) => refuse(offset, SYNTAX[jsonc.printParseErrorCode(code)] ?? "this is not JSON"),
    },
    options,
  );
  return jsonc.parseTree(text, [], options);
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodMiniType): { keys: jsonc.JSONPath; problem: string }[] {
  const keys = issue.path as jsonc.JSONPath;
  if (issue.code !== "unrecognized_keys") return [{ keys, problem: problemOf(issue) }];
  const known = keysAt(schema, keys);
  return issue.keys.slice(0, MISTAKES_SHOWN).map((key) => {
    const typed = key.toLowerCase().replace(/[_-]/g, "");
    const near = known.find((name) => distance(name.toLowerCase(), typed) <= Math.min(2, name.length / 3));
    const cure = near ? `Perhaps you mean "${near}"` : `There are: ${known.join(", ")}`;
    return { keys: [...keys, key], problem: `is not a setting. ${cure}` };
  });
}

function problemOf(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is missing" : `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.map((value) => JSON.stringify(value)).join(", ")}`;
    case "invalid_key":
      return 'is no name. Use up to 64 letters, digits, "_", "-" and "."';
    case "too_small":
      return `must be at least ${issue.minimum}`;
    case "too_big":
      return `must be at most ${issue.maximum}`;
    default:
      return issue.message;
  }
}

/** The keys that the object at that place may have. */
function keysAt(schema: z.core.$ZodType | undefined, path: jsonc.JSONPath): string[] {
  const def = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  const [key, ...rest] = path;
  if (def?.type === "optional") return keysAt(def.innerType, path);
  if (def?.type === "union") return def.options.flatMap((option) => keysAt(option, path));
  if (def?.type === "record") return keysAt(def.valueType, rest);
  if (def?.type !== "object") return [];
  return key === undefined ? Object.keys(def.shape).filter((name) => name !== "$schema") : keysAt(def.shape[key], rest);
}

/** Where the key stands, or else the nearest object around it. */
function offsetOf(tree: jsonc.Node | undefined, keys: jsonc.JSONPath): number {
  const node = tree && jsonc.findNodeAtLocation(tree, keys);
  if (node) return node.parent?.type === "property" ? node.parent.offset : node.offset;
  return keys.length === 0 ? 0 : offsetOf(tree, keys.slice(0, -1));
}
