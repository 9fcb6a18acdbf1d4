import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { openJournal } from "../journal/index.ts";
import { secretsOf } from "../mcp/config.ts";
import { Server } from "../mcp/server.ts";
import { fetchVia } from "../models/endpoint.ts";
import { KEYS_FILE, splitKeys } from "../models/keys.ts";
import { readInstructions } from "../project/instructions.ts";
import { readSkills } from "../project/skills.ts";
import { SETTINGS_FILE } from "../project/store.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Model, ModelRequest } from "../protocol/model.ts";
import { redact } from "../runtime/redact.ts";
import { decisionRequest } from "../triage/questions.ts";
import { installedAgents } from "./agents.ts";
import type { Configuration } from "./configuration.ts";
import { tryModel } from "./first-run.ts";
import { HOW_TO_ADD_A_MODEL, modelsOf, needsModel } from "./session.ts";
import { userTriage } from "./triage.ts";

const PATIENCE_MS = 30_000;

export interface Finding {
  /** A `fault` keeps Posy, or something that the user has set up, from working. */
  level: "ok" | "note" | "fault";
  subject: string;
  text: string;
}

/** The checks that need no settings. Each tries the real thing. */
export function checkMachine(home: string, env: NodeJS.ProcessEnv): Promise<Finding[]>[] {
  const version = async (program: string): Promise<string> => {
    const { stdout } = await promisify(execFile)(program, ["--version"], { env: splitKeys(env).rest });
    return /\d+\.\d+(\.\d+)?/.exec(stdout)?.[0] ?? "found";
  };
  return [
    trying("home", async () => {
      await mkdir(home, { recursive: true, mode: 0o700 });
      const scratch = await mkdtemp(join(home, "doctor-"));
      await openJournal(scratch)
        .then(({ journal }) => journal.close())
        .finally(() => rm(scratch, { recursive: true }));
      return `${home} can hold rooms`;
    }),
    trying("bash", () => version("bash")),
    trying("ripgrep", async () => version((await import("@vscode/ripgrep")).rgPath)),
    version("git").then(
      (text) => [{ level: "ok", subject: "git", text }],
      () => [{ level: "note", subject: "git", text: "not found. Parallel executors need it for their worktrees" }],
    ),
    trying("triage", async () => {
      const problems: string[] = [];
      await userTriage(home, (problem) => problems.push(problem)).load();
      if (problems.length > 0) throw new Error(problems.join("\n"));
      return "the embedded model loads";
    }),
  ];
}

export function checkConfiguration(configuration: Configuration): Promise<Finding[]>[] {
  const { home, workspace, settings, env, storedKeys } = configuration;
  const servers = Object.entries(settings.mcpServers ?? {}).filter(([, { disabled }]) => !disabled);
  const { keys, rest } = splitKeys(env);
  const secrets = [...keys, ...Object.values(storedKeys), ...servers.flatMap(([, config]) => secretsOf(config, env))];
  const around = { workspace, home, env: rest, variables: env, fetch: fetchVia(env) };
  return [
    checkFiles(configuration).catch((error): Finding[] => [fault("project", error)]),
    checkModels(configuration).catch((error): Finding[] => [fault("model", error)]),
    ...servers.map(([name, config]) =>
      trying(`mcp ${name}`, async () => {
        const server = new Server(name, config, around);
        const limit = setTimeout(() => void server.close(), PATIENCE_MS);
        try {
          return `${(await server.start()).tools.length} tools`;
        } finally {
          clearTimeout(limit);
          await server.close();
        }
      }),
    ),
  ].map(async (findings) => redact(await findings, secrets));
}

export function fault(subject: string, error: unknown): Finding {
  return { level: "fault", subject, text: messageOf(error) };
}

async function checkFiles(configuration: Configuration): Promise<Finding[]> {
  const { home, untrusted, settings, env } = configuration;
  const findings: Finding[] = [];
  const add = (level: Finding["level"], subject: string, text: string): void =>
    void (text && findings.push({ level, subject, text }));

  const [settingsPath, keysPath] = [join(home, SETTINGS_FILE), join(home, KEYS_FILE)];
  add("ok", "settings", existsSync(settingsPath) ? settingsPath : `the defaults (there is no ${settingsPath})`);
  if (settings.keys) {
    const { Keys } = await import("../surfaces/tui/keys.ts");
    findings.push(...(await trying("keys", async () => new Keys(settings.keys) && "each names an action and a key")));
  }
  if (existsSync(keysPath) && statSync(keysPath).mode & 0o077)
    add("fault", "stored keys", `others can read them. Run: chmod 600 ${keysPath}`);
  if (untrusted) add("note", "project", `the settings in ${untrusted.folder} wait for your trust. Run: posy trust`);

  const problems = [...configuration.problems];
  const files = readInstructions(configuration, problems);
  add("ok", "instructions", files.map(({ path }) => path).join(", "));
  add("ok", "skills", (await readSkills(configuration, problems)).map(({ name }) => name).join(", "));
  for (const problem of problems) add("fault", "project", problem);
  for (const { name, title, needs } of installedAgents(env))
    add(needs ? "note" : "ok", `agent ${name}`, needs ? `${title} needs its adapter: ${needs}` : title);
  return findings;
}

async function checkModels(configuration: Configuration): Promise<Finding[]> {
  const models = await modelsOf(configuration);
  if (!models && needsModel(configuration)) throw new Error(HOW_TO_ADD_A_MODEL);
  if (!models) return [{ level: "note", subject: "model", text: "none, so questions go to the executor" }];
  const { executor, reception, decision } = models;
  const findings = await Promise.all([
    checkModel("model", executor),
    reception.name === executor.name ? [] : checkModel("reception", reception),
    decision ? checkModel("decision model", decision, decisionRequest("hello", { executors: [] })) : [],
  ]);
  return findings.flat();
}

function checkModel(subject: string, model: Model, request?: ModelRequest): Promise<Finding[]> {
  return trying(subject, async () => {
    const { name } = model;
    const [began, signal] = [performance.now(), AbortSignal.timeout(PATIENCE_MS)];
    const problem = await tryModel(model, signal, request);
    if (problem) throw new Error(signal.aborted ? `${name} did not answer in ${PATIENCE_MS / 1000} s` : problem);
    return `${name} answered in ${((performance.now() - began) / 1000).toFixed(1)} s`;
  });
}

function trying(subject: string, check: () => Promise<string>): Promise<Finding[]> {
  return check().then(
    (text) => [{ level: "ok", subject, text }],
    (error) => [fault(subject, error)],
  );
}
