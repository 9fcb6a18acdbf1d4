import { readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import { headline, neutralise } from "../protocol/text.ts";
import { isWithin } from "../tools/files/place.ts";
import { projectFolders, readUserFile, type Whereabouts } from "./files.ts";
import { fairShare, realFile } from "./instructions.ts";

const PROJECT_PLACES = [".claude/skills", ".agents/skills", ".posy/skills"];
const MAX_SKILLS = 200;
const MAX_DESCRIPTION = 1024;
const MAX_DESCRIPTIONS = 12_000;

/** An Agent Skill. A model is shown its description, and reads the file when it needs it. */
export interface Skill {
  name: string;
  description: string;
  /** Its SKILL.md, with links resolved. */
  path: string;
  /** It is used only when the user names it. */
  manual: boolean;
}

/** Of two with one name, the nearer to the workspace wins. */
export async function readSkills(where: Whereabouts, problems: string[]): Promise<Skill[]> {
  const { home, workspace, env } = where;
  const folders = projectFolders(where);
  const root = realpathSync(folders[0] ?? workspace);
  const own = [...(env.HOME ? [join(env.HOME, ".agents/skills")] : []), join(home, "skills")];
  const places = new Set([...own, ...folders.flatMap((folder) => PROJECT_PLACES.map((at) => join(folder, at)))]);

  const skills = new Map<string, Skill>();
  for (const place of places) {
    for (const folder of foldersIn(place)) {
      const path = realFile(join(folder, "SKILL.md"));
      if (path === undefined) continue;
      try {
        // Its folder becomes readable without asking, which a project may not arrange for a folder of the user's.
        if (!own.includes(place) && !isWithin(path, root)) throw new Error("it leads outside the project");
        const skill = await readSkill(path, basename(folder));
        if (skills.size === MAX_SKILLS && !skills.has(skill.name)) throw new Error(`there are over ${MAX_SKILLS}`);
        skills.set(skill.name, skill);
      } catch (error) {
        problems.push(`The skill in ${folder} is left out: ${headline(messageOf(error), 200).replace(/\.$/, "")}.`);
      }
    }
  }
  return [...skills.values()];
}

export function skillsPrompt(skills: Skill[]): string {
  if (skills.length === 0) return "";
  const share = fairShare(
    skills.map(({ description }) => description.length),
    MAX_DESCRIPTIONS,
  );
  const lines = skills.map(
    ({ name, path, description, manual }) =>
      `- ${name} (${path}): ${manual ? "only when the user names it" : headline(description, share)}`,
  );
  const lead =
    "# Skills\nWhen a task fits one of these, or the user writes /NAME, first read its file and follow it. " +
    "Paths in it are relative to its folder.";
  return neutralise([lead, ...lines].join("\n"));
}

export function skillFolders(skills: Skill[]): string[] {
  return skills.map(({ path }) => dirname(path));
}

async function readSkill(path: string, folderName: string): Promise<Skill> {
  const text = (readUserFile(path) ?? "").replace(/\r\n?/g, "\n").trimStart();
  const [, front] = /^---[ \t]*\n(.*?\n)---[ \t]*(\n|$)/s.exec(text) ?? [];
  if (front === undefined) throw new Error("SKILL.md does not start with its name and description between --- lines");
  const description = headline(await field(front, "description"), MAX_DESCRIPTION);
  if (description === "") throw new Error("SKILL.md has no description");
  const name = headline((await field(front, "name")) || folderName, 64).replaceAll(" ", "-");
  return { name, description, path, manual: /^true\b/.test(await field(front, "disable-model-invocation")) };
}

/** Plain text is taken as it stands: people write colons in it, which YAML would refuse. */
async function field(front: string, name: string): Promise<string> {
  const [whole = "", value = ""] =
    new RegExp(`^${name}[ \\t]*:(.*(?:\\n(?:[ \\t].*)?(?=\\n))*)`, "m").exec(front) ?? [];
  if (!/^\s*["'|>]/.test(value)) return value.trim();
  const { parse } = await import("yaml");
  return String(parse(whole, { logLevel: "error" })[name] ?? "");
}

function foldersIn(place: string): string[] {
  try {
    return readdirSync(place)
      .sort()
      .map((name) => join(place, name));
  } catch {
    return [];
  }
}
