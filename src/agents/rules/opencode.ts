import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as jsonc from "jsonc-parser/lib/esm/main.js";
import type { AgentContext } from "../../protocol/agent.ts";
import { messageOf, UserError } from "../../protocol/errors.ts";
import { clean, endOf } from "../../tools/output/clean.ts";
import type { SetUp } from "../driver.ts";
import { programOf } from "../installed.ts";
import type { Launch } from "../presets.ts";

type Permission = string | Record<string, string | Record<string, string>>;

interface Config {
  permission?: Permission;
  agent?: Record<string, { permission?: Permission }>;
}

const CHANGING = ["bash", "webfetch", "edit"];
/** Its built-in agents deny some of those themselves, and a rule that asks would lift that. */
const ASKED_OF = new Map([
  ["build", CHANGING],
  ["general", CHANGING],
  ["plan", ["bash", "webfetch"]],
  ["explore", ["bash", "webfetch"]],
  ["title", []],
  ["summary", []],
  ["compaction", []],
]);

/** opencode asks nobody by default. In this environment it asks, and still denies all that it did. */
export async function opencodeSetUp(
  launch: Launch,
  env: NodeJS.ProcessEnv,
  context: AgentContext,
  timeout: number,
): Promise<SetUp> {
  const config = await configOf(launch, env, context, timeout);
  const content: Config = Object(jsonc.parse(env.OPENCODE_CONFIG_CONTENT ?? ""));
  const agent = { ...content.agent };
  let editsWantPerson = false;
  for (const name of new Set([...ASKED_OF.keys(), ...Object.keys(config.agent ?? {})])) {
    const own = [config.permission, config.agent?.[name]?.permission];
    editsWantPerson ||= ownRules("edit", own).some(([, action]) => action === "ask");
    // A key of Posy's own, so that it comes last and replaces none of the user's.
    const asking = (ASKED_OF.get(name) ?? CHANGING).map((tool) => [`${tool.slice(0, -1)}?`, rulesFor(tool, own)]);
    const permission = { ...tableOf(agent[name]?.permission), ...Object.fromEntries(asking) };
    if (asking.length > 0) agent[name] = { ...agent[name], permission };
  }
  return { env: { ...env, OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...content, agent }) }, editsWantPerson };
}

/** Its settings from all their sources, as it reads them itself. */
async function configOf(
  launch: Launch,
  env: NodeJS.ProcessEnv,
  { workspace, signal }: AgentContext,
  timeout: number,
): Promise<Config> {
  const program = programOf(launch, env);
  const folder = await mkdtemp(join(tmpdir(), "posy-opencode-"));
  const file = join(folder, "config.json");
  try {
    // To a file, because it exits before a pipe has taken long settings.
    const args = ["-c", 'exec "$0" debug config < /dev/null > "$1"', program, file];
    await promisify(execFile)("/bin/sh", args, { cwd: workspace, env: { ...env, PWD: workspace }, signal, timeout });
    return JSON.parse(await readFile(file, "utf8"));
  } catch (error) {
    const { stderr, killed } = Object(error);
    const said = killed ? `nothing in ${timeout / 1000} s` : endOf(clean(stderr || messageOf(error)).trim(), 600);
    throw new UserError(`${launch.title} would not tell its rules. \`opencode debug config\` gave:\n${said}`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The last rule that matches wins. So this is "ask", and then the user's rules for the tool again, in their order. */
function rulesFor(tool: string, permissions: (Permission | undefined)[]): Record<string, string> {
  const rules = new Map([["*", "ask"]]);
  for (const [pattern, action] of ownRules(tool, permissions)) {
    rules.delete(pattern);
    // It hides the action of a pattern that looks like a secret's name, and that is then taken for a denial.
    if (action !== "allow" && action !== "ask") rules.set(pattern, "deny");
    else rules.set(pattern, pattern === "*" ? "ask" : action);
  }
  return Object.fromEntries(rules);
}

function ownRules(tool: string, permissions: (Permission | undefined)[]): [pattern: string, action: string][] {
  return permissions
    .flatMap((permission) => Object.entries(tableOf(permission)))
    .flatMap(([key, patterns]) => (matches(key, tool) ? Object.entries(tableOf(patterns)) : []));
}

function tableOf<Value>(rules: string | Record<string, Value> = {}): Record<string, Value | string> {
  return typeof rules === "string" ? { "*": rules } : rules;
}

function matches(wildcard: string, name: string): boolean {
  const source = wildcard.replace(/\W/g, (sign) => (sign === "*" ? ".*" : sign === "?" ? "." : `\\${sign}`));
  return new RegExp(`^${source}$`).test(name);
}
