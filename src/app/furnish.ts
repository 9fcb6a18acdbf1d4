import { existsSync } from "node:fs";
import { instructionsPrompt, readInstructions } from "../project/instructions.ts";
import { readSkills, type Skill, skillFolders, skillsPrompt } from "../project/skills.ts";
import type { Configuration } from "./configuration.ts";
import type { RoomOptions } from "./open-room.ts";

export interface Furnishing
  extends Pick<RoomOptions, "executor" | "agents" | "mcpServers" | "instructions" | "readable" | "news"> {
  skills: Skill[];
}

/** What the user's and the project's files bring into a room. */
export async function furnish(configuration: Configuration): Promise<Furnishing> {
  const { workspace, settings, untrusted } = configuration;
  // Opening the room says what to do about that.
  if (!existsSync(workspace)) return { skills: [] };
  const news = [...configuration.problems];
  if (untrusted) {
    const why = untrusted.changed ? "have changed since you trusted them" : "wait for your trust";
    news.push(`The settings in ${untrusted.folder} ${why}, and are not in force. To see them, run there: posy trust`);
  }
  const files = readInstructions(configuration, news);
  const skills = await readSkills(configuration, news);
  const { executor, agents, mcpServers } = settings;
  return {
    ...{ executor, agents, mcpServers, skills, news },
    instructions: [instructionsPrompt(files), skillsPrompt(skills)].filter(Boolean).join("\n\n"),
    readable: [...files.map(({ path }) => path), ...skillFolders(skills)],
  };
}
