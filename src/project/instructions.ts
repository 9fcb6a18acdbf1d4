import { realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import { neutralise } from "../protocol/text.ts";
import { isWithin } from "../tools/files/place.ts";
import { startOf } from "../tools/output/clean.ts";
import { encodingFault, projectFolders, readUserFile, type Whereabouts } from "./files.ts";

const NAMES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const MAX_CHARACTERS = 32_000;
const MAX_FILES = 40;
const MAX_IMPORT_DEPTH = 4;

export interface InstructionFile {
  path: string;
  text: string;
}

/** The user's own AGENTS.md, then the project's from the top of its repository down, each followed by its imports. */
export function readInstructions(where: Whereabouts, problems: string[]): InstructionFile[] {
  const { home, workspace } = where;
  const folders = projectFolders(where);
  const root = realpathSync(folders[0] ?? workspace);
  const files: InstructionFile[] = [];
  const seen = new Set<string>();

  const take = (path: string, bounds: string, depth: number): void => {
    const real = realFile(path);
    if (real === undefined || seen.has(real) || seen.size === MAX_FILES) return;
    seen.add(real);
    try {
      // Or else a cloned repository could have any file of the user's sent to the model.
      if (!isWithin(real, bounds)) throw new Error(`${path} is left out, because it leads outside the project.`);
      const saved = readUserFile(real) ?? "";
      const fault = encodingFault(path, saved);
      if (fault) problems.push(fault);
      const text = saved.replace(/\r\n?/g, "\n").trim();
      if (text !== "" && !files.some((file) => file.text === text)) files.push({ path, text });
      if (depth < MAX_IMPORT_DEPTH)
        for (const name of importsOf(text)) take(resolve(dirname(path), name), bounds, depth + 1);
    } catch (error) {
      problems.push(messageOf(error));
    }
  };
  take(join(home, "AGENTS.md"), "/", 0);
  for (const folder of folders) for (const name of NAMES) take(join(folder, name), root, 0);
  return files;
}

export function instructionsPrompt(files: InstructionFile[]): string {
  if (files.length === 0) return "";
  const share = fairShare(
    files.map(({ text }) => text.length),
    MAX_CHARACTERS,
  );
  const parts = files.map(({ path, text }) => {
    const rest = text.length > share ? "\n[Read the file for the rest]" : "";
    return `# From ${path}\n${startOf(text, share)}${rest}`;
  });
  const lead = "Follow these instructions; a later one wins. A folder that you work in may have its own AGENTS.md.";
  return neutralise([lead, ...parts].join("\n\n"));
}

/** The most that each may keep of a budget, so that only the longest are cut. */
export function fairShare(lengths: number[], budget: number): number {
  let left = budget;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return budget;
}

/** `@docs/style.md`, outside code. */
function importsOf(text: string): string[] {
  const prose = text.split("```").filter((_, index) => index % 2 === 0);
  const words = prose.join("\n").replace(/`[^`\n]*`/g, "");
  return [...words.matchAll(/(?<!\S)@([^\s，。]{1,300})/g)].map(([, name = ""]) => name.replace(/[.,;:)]+$/, ""));
}

export function realFile(path: string): string | undefined {
  try {
    return statSync(path).isFile() ? realpathSync(path) : undefined;
  } catch {
    return undefined;
  }
}
