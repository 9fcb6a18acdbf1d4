import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import type { CallContext, Tool, ToolResult } from "../protocol/tool.ts";
import { defineTool, described } from "./define.ts";
import { type Bounds, consentToRead, repositoryAround } from "./files/bounds.ts";
import { isWithin, locate, type Place, realPath } from "./files/place.ts";
import { requireRegular, statOf } from "./files/regular.ts";

const MAX_RESULTS = 200;
const MAX_LENGTH = 24_000;
const CONTENT_OPTIONS = ["--line-number", "--with-filename", "--crlf", "--max-columns=300", "--max-columns-preview"];

export function createSearch(bounds: Bounds): Tool {
  return defineTool({
    name: "search",
    description: "Find lines that match a pattern or, with no pattern, list files. Skips what git ignores.",
    parameters: {
      pattern: z.optional(described(z.string(), "ripgrep regex; (?i) ignores case")),
      glob: z.optional(described(z.string(), "only these files, e.g. *.ts")),
      path: z.optional(described(z.string(), "folder or file; default the workspace")),
    },

    async inspect({ pattern, glob, path }, workspace) {
      const place = await locate(path || ".", workspace);
      const where = place.shown === "." ? "" : ` in ${place.shown}`;
      const title = (pattern ? `Grep ${pattern}` : `Find ${glob || "files"}`) + where;
      return {
        title,
        changes: false,
        interrupt: "cancel",
        consent: await consentToRead(place.real, workspace, bounds),
      };
    },

    async run({ pattern, glob, path }, context) {
      const place = await locate(path || ".", context.workspace);
      const stats = await statOf(place);
      if (!stats?.isDirectory()) requireRegular(stats, place);
      const mode = pattern ? [...CONTENT_OPTIONS, `--regexp=${pattern}`] : ["--files"];
      const root = await realPath(context.workspace, ".");
      const scope = [
        ...ignoreOptions(place, root, bounds),
        ...globOptions(glob ?? ""),
        ...privacyOptions(place, root, bounds),
      ];
      return ripgrep(["--no-config", "--no-messages", "--hidden", ...mode, ...scope, "--", place.shown], context);
    },
  });
}

/** A project's own .gitignore counts, in git or not. One above it, which may ignore everything, does not. */
function ignoreOptions({ real, inside }: Place, root: string, { userHome }: Bounds): string[] {
  if (repositoryAround(real, userHome)) return [];
  const own = inside && real !== root && root !== userHome && existsSync(join(root, ".gitignore"));
  return ["--no-require-git", "--no-ignore-parent", ...(own ? ["--ignore-file=.gitignore"] : [])];
}

/** Unless it was named, and so asked about, what is private is no part of a search of the folder around it. */
function privacyOptions({ real }: Place, root: string, { home, userHome }: Bounds): string[] {
  const literal = (path: string): string => path.replace(/[\\*?[\]{}]/g, "\\$&");
  const globOf = (path: string): string =>
    isWithin(path, root) ? `/${literal(relative(root, path))}` : `**${literal(path)}`;
  const globs = [".git"];
  if (home && home !== real && isWithin(home, real)) globs.push(globOf(home));
  if (userHome && isWithin(userHome, real)) globs.push(join(globOf(userHome), ".*"));
  return globs.map((glob) => `--glob=!${glob}`);
}

function globOptions(glob: string): string[] {
  const bare = glob.replace(/^(\.\/|\*\*\/)+/, "");
  if (/^\**$/.test(bare)) return [];
  if (bare.startsWith("!")) return [`--glob=${bare}`];
  // As a file type, a name leaves git's ignore rules in force, which --glob would override.
  return /[/:]/.test(bare) ? [`--glob=**/${bare}`] : [`--type-add=wanted:${bare}`, "--type=wanted"];
}

async function ripgrep(args: string[], { workspace, signal }: CallContext): Promise<ToolResult> {
  const { rgPath } = await import("@vscode/ripgrep");
  const child = spawn(rgPath, args, {
    cwd: workspace,
    env: { HOME: process.env.HOME },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const end = (): void => void child.kill("SIGKILL");
  signal.addEventListener("abort", end);
  if (signal.aborted) end();

  const found: string[] = [];
  let length = 0;
  let cut = false;
  let complaint = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(0, 2000);
  });
  createInterface(child.stdout).on("line", (line) => {
    length += line.length;
    cut ||= found.length === MAX_RESULTS || length > MAX_LENGTH;
    if (cut) end();
    else found.push(line.replace(/^\.\//, ""));
  });
  const [code] = await once(child, "close").finally(() => signal.removeEventListener("abort", end));

  if (code === 2 && found.length === 0 && complaint && !complaint.includes("No files were searched")) {
    throw new Error(complaint.trim());
  }
  // Files are searched in parallel, so they come in any order.
  found.sort(new Intl.Collator("en", { numeric: true }).compare);
  if (cut) found.push(`[Only ${found.length} results are shown. Narrow the pattern, glob or path]`);
  if (code === null && !cut && signal.aborted) return { text: found.join("\n") || "(no output)", interrupted: true };
  return { text: found.join("\n") || "Nothing found." };
}
