import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "../../protocol/errors.ts";
import type { Screen } from "./screen.ts";

/** Resolves with the text as the user's editor left it. Work goes on meanwhile. */
export async function editExternally(screen: Screen, text: string): Promise<string> {
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  const folder = await mkdtemp(join(tmpdir(), "posy-"));
  const path = join(folder, "remark.md");
  // While the editor has the terminal, Ctrl+C is meant for it, and must not close the room.
  const listeners = process.rawListeners("SIGINT") as NodeJS.SignalsListener[];
  const ignore = (): void => {};
  process.on("SIGINT", ignore);
  for (const listener of listeners) process.off("SIGINT", listener);
  try {
    await writeFile(path, text);
    // As git does: the setting is a shell command, and may have arguments of its own.
    const [status] = await screen.lend(() =>
      once(spawn("sh", ["-c", `${editor} "$1"`, "sh", path], { stdio: "inherit" }), "exit"),
    );
    if (status !== 0) throw new UserError(screen.words.editorFailed(editor));
    return new TextDecoder().decode(await readFile(path)).trimEnd();
  } finally {
    for (const listener of listeners) process.on("SIGINT", listener);
    process.off("SIGINT", ignore);
    await rm(folder, { recursive: true, force: true });
  }
}
