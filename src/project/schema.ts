import * as z from "zod/mini";
import { APPROVE_LEVELS, DELIVERIES, EFFORTS, MODES } from "../protocol/settings.ts";
import { described, filled } from "../tools/define.ts";

const setting = <Schema extends z.core.$ZodType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> =>
  described(z.optional(schema), description);

const name = z.string().check(z.regex(/^[\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,63}$/u, "is not a plain name"));
const strings = z.record(z.string(), z.string());

const serverFields = {
  type: setting(z.enum(["stdio", "http", "sse"]), "By default stdio with a command, and http with a url."),
  command: setting(filled(), "The program that serves over stdio."),
  args: setting(z.array(z.string()), "Its arguments."),
  env: setting(strings, "Variables added to its environment."),
  cwd: setting(filled(), 'Where it runs. "." is the workspace, or in a project\'s settings that project.'),
  url: setting(filled(), "The address of a server over HTTP."),
  headers: setting(strings, "Headers sent with each request."),
  allow: setting(z.array(z.string()), 'Its tools that run without asking. "*" is all of them.'),
  disabled: setting(z.boolean(), "Leave it unstarted."),
};
const oneWayToReach = z.refine<{ command?: string; url?: string; disabled?: boolean }>(
  ({ command, url, disabled }) => disabled || (command === undefined) !== (url === undefined),
  'needs either a "command" or a "url"',
);
const mcpServer = z.strictObject(serverFields).check(oneWayToReach);

const agent = z.strictObject({
  command: described(filled(), "The program. With no args, a line for the shell."),
  args: serverFields.args,
  env: serverFields.env,
});

export const settingsSchema = z.strictObject({
  $schema: z.optional(z.string()),
  model: setting(filled(), "The executors' model: provider/id, or an id."),
  receptionModel: setting(filled(), "Reception's model. By default a fast, cheap one of the same provider."),
  decisionModel: setting(z.string(), 'A decision model to settle doubtful remarks, as provider/id. "" is none.'),
  baseUrl: setting(z.string(), 'Any compatible server, in place of a provider. "" is none.'),
  api: setting(z.enum(["openai-completions", "openai-responses", "anthropic-messages"]), "What that server speaks."),
  contextWindow: setting(z.int().check(z.minimum(1)), "The model's context window, in tokens."),
  effort: setting(z.enum(EFFORTS), "How much the executors' model reasons."),
  approve: setting(z.enum(APPROVE_LEVELS), "What goes ahead unasked: reading, edits too, or everything."),
  mode: setting(z.enum(MODES), "What becomes of remarks while work runs."),
  delivery: setting(z.enum(DELIVERIES), "How many remarks are read at a boundary."),
  guard: setting(z.boolean(), "Let a nearly done step finish on a redirect."),
  language: setting(z.enum(["auto", "en", "zh"]), "Of the interface. With auto it follows your remarks."),
  executor: setting(filled(), "The agent that does the work. By default posy, the built-in one."),
  agents: setting(
    z.record(name, z.union([filled(), agent], 'must be a shell command, or an object with a "command"')),
    "Agents that speak ACP, by name.",
  ),
  mcpServers: setting(z.record(name, mcpServer), "MCP servers, by name."),
  keys: setting(
    z.record(z.string(), z.union([z.string(), z.array(z.string())], "must be a key or a list of keys")),
    "The terminal's keys, by action.",
  ),
  escKeepsQueue: setting(z.boolean(), "Esc leaves unread remarks queued, and does not return them to the editor."),
  mouse: setting(z.boolean(), "False leaves the mouse to the terminal."),
  bell: setting(z.boolean(), "Ring when work ends or needs you."),
});

/** `.mcp.json` is shared with other programs, so their fields are passed over. */
export const mcpFileSchema = z.object({
  mcpServers: z.optional(z.record(name, z.object(serverFields).check(oneWayToReach))),
});

/** What one settings file may hold. */
export type FileSettings = z.infer<typeof settingsSchema>;
export type McpServerSettings = z.infer<typeof mcpServer>;

export function settingsJsonSchema(): object {
  const schema = z.toJSONSchema(settingsSchema, { target: "draft-7", io: "input" });
  return { title: "Posy's settings", allowComments: true, allowTrailingCommas: true, ...schema };
}
