import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { UserError } from "../../protocol/errors.ts";
import { layOutProject } from "../demo/project.ts";
import { scriptedModel } from "../demo/scripted-model.ts";
import { playScriptedUser } from "../demo/scripted-user.ts";
import { newRoomName, posyHome, roomDir } from "../home.ts";
import { type Flags, withRoom } from "../session.ts";

export async function runDemo(flags: Flags): Promise<void> {
  const name = flags.room ?? newRoomName("demo");
  const dir = roomDir(posyHome(process.env), name);
  const workspace = join(dir, "bouquet");
  if (existsSync(dir) && !existsSync(workspace))
    throw new UserError(
      `The room "${name}" holds real work, and the demo's scripted model must not touch it. Give another --room.`,
    );
  await layOutProject(workspace);

  const model = scriptedModel();
  const env = { ...process.env, PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}` };
  // The script runs only the practice project's own commands, so there is nothing to ask about.
  await withRoom(
    { approve: "all", ...flags },
    { name, workspace, env, models: { executor: model, reception: model } },
    async ({ room, triage }) => {
      await triage.load();
      await playScriptedUser(room, process.stdout);
    },
  );
}
