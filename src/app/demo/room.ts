import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { UserError } from "../../protocol/errors.ts";
import { printable } from "../../surfaces/printable.ts";
import { newRoomName, posyHome, roomDir } from "../home.ts";
import { type Flags, type Session, type SessionOptions, withRoom } from "../session.ts";
import { APP_WORDS } from "../terminal/words.ts";
import { layOutProject } from "./project.ts";
import { scriptedModel } from "./scripted-model.ts";

/** Lends a room in a scratch project, whose model is scripted and whose triage is loaded. */
export async function withPracticeRoom<Result>(
  flags: Flags,
  options: Pick<SessionOptions, "warn" | "triage">,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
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
  return withRoom(
    { approve: "all", mode: "triage", ...flags },
    { ...options, name, workspace, env, bare: true, models: { executor: model, reception: model } },
    async (session) => {
      await session.triage.load();
      return use(session);
    },
  );
}

/** Closes the room and writes its timeline beside its journal. Resolves with a line that says where. */
export async function keepTimeline({ room, configuration }: Session): Promise<string> {
  await room.close();
  const { writeTimeline } = await import("../commands/timeline.ts");
  const path = await writeTimeline(room.name, join(roomDir(configuration.home, room.name), "timeline.html"));
  return APP_WORDS[room.snapshot().state.settings.language].timelineAt(printable(path));
}
