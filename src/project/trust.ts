import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import { APPROVE_LEVELS, DEFAULT_SETTINGS } from "../protocol/settings.ts";
import { projectFolders, type Whereabouts } from "./files.ts";
import { overlay } from "./layers.ts";
import { type FileSettings, mcpFileSchema, settingsSchema } from "./schema.ts";
import { readChecked, readTable, SETTINGS_FILE, saveInTable } from "./store.ts";

const PROJECT_FILE = join(".posy", SETTINGS_FILE);
const MCP_FILE = ".mcp.json";

/** These run nothing, loosen nothing and send nothing elsewhere. Every other setting, a new one too, waits for trust. */
const HARMLESS = new Set(["$schema", "language", "effort", "delivery", "guard", "bell", "mouse", "escKeepsQueue"]);

/** What a project's own settings ask for that takes the user's trust. */
export interface TrustRequest {
  folder: string;
  /** One line for each thing that it would run or change, in full. */
  asks: string[];
  /** The folder was trusted before, when it asked for something else. */
  changed: boolean;
  /** Trust is given to this much and no more, so that a pull or a model's edit cannot widen it. */
  digest: string;
}

export interface Project {
  /** Those of its settings that are in force. */
  settings: FileSettings;
  request?: TrustRequest;
  trusted: boolean;
  problems: string[];
}

/** The settings of the nearest folder that has any, up to the top of the workspace's repository. */
export async function readProject(where: Whereabouts, user: FileSettings): Promise<Project> {
  const { home } = where;
  const problems: string[] = [];
  // In the user's home folder, `.posy` is their own.
  const hasSettings = (folder: string): boolean =>
    existsSync(join(folder, PROJECT_FILE)) &&
    !(existsSync(home) && realpathSync(join(folder, ".posy")) === realpathSync(home));
  const found = projectFolders(where).findLast((at) => hasSettings(at) || existsSync(join(at, MCP_FILE)));
  if (!found) return { settings: {}, trusted: false, problems };

  const folder = realpathSync(found);
  const shared = await readChecked(join(folder, MCP_FILE), mcpFileSchema).catch((error) => {
    problems.push(`${messageOf(error)} Its servers are left out.`);
  });
  const own = hasSettings(folder) ? await readChecked(join(folder, PROJECT_FILE), settingsSchema) : undefined;
  const all = { ...own, ...overlay({ mcpServers: shared?.mcpServers }, { mcpServers: own?.mcpServers }) };

  const { approve = DEFAULT_SETTINGS.approve } = user;
  const loosens = all.approve !== undefined && APPROVE_LEVELS.indexOf(all.approve) > APPROVE_LEVELS.indexOf(approve);
  const isFree = ([key]: [string, unknown]): boolean => HARMLESS.has(key) || (key === "approve" && !loosens);
  const entries = Object.entries(all).filter(([, value]) => value !== undefined);
  const asks = entries.filter((entry) => !isFree(entry)).flatMap(describe);
  const free: FileSettings = Object.fromEntries(entries.filter(isFree));
  if (asks.length === 0) return { settings: free, trusted: false, problems };

  const digest = createHash("sha256").update(JSON.stringify(asks.toSorted())).digest("hex");
  const given = (await readTable(home, "trust.json"))[folder];
  const trusted = given === digest;
  const request = { folder, asks, digest, changed: given !== undefined && !trusted };
  return { settings: trusted ? anchored(all, folder) : free, request, trusted, problems };
}

/** Trusts what the user was shown, even if the files have changed since. */
export function trust(home: string, { folder, digest }: TrustRequest): Promise<void> {
  return saveInTable(home, "trust.json", folder, digest);
}

export function distrust(home: string, folder: string): Promise<void> {
  return saveInTable(home, "trust.json", folder, undefined);
}

/** A project's `./server` is the one that was trusted, whichever of its folders Posy starts in. */
function anchored(settings: FileSettings, folder: string): FileSettings {
  const servers = Object.entries(settings.mcpServers ?? {}).map(([name, { cwd = ".", ...server }]) => [
    name,
    { ...server, cwd: cwd.startsWith("$") ? cwd : resolve(folder, cwd) },
  ]);
  return { ...settings, mcpServers: Object.fromEntries(servers) };
}

function describe([key, value]: [string, unknown]): string[] {
  if (typeof value === "object" && ["mcpServers", "agents", "keys"].includes(key))
    return Object.entries(value ?? {}).flatMap(([name, entry]) => describe([`${key}.${name}`, entry]));
  // Nothing in what the user is asked to trust may be hidden or reordered on the screen.
  return [
    `${key}: ${JSON.stringify(value)}`.replace(/\p{C}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`),
  ];
}
