import { UserError } from "../protocol/errors.ts";
import type { Changes } from "../protocol/ports.ts";
import { clipMiddle } from "../protocol/text.ts";
import { diffSinceEdits, undoEdits } from "../tools/files/undo.ts";
import type { Versions } from "../tools/files/versions.ts";
import { uncommittedDiff } from "../worktrees/diff.ts";
import { quoted } from "../worktrees/merge-script.ts";

const DIFF_CHARACTERS = 200_000;

export function createChanges(versions: Versions, env: NodeJS.ProcessEnv): Changes {
  return {
    async diff(workspace, edits, base): Promise<string> {
      const diff =
        (await uncommittedDiff(workspace, env, vetRepository, base)) ??
        (await diffSinceEdits(versions, workspace, edits));
      return clipMiddle(diff, DIFF_CHARACTERS);
    },
    undo: (workspace, edits) => undoEdits(versions, workspace, edits),
  };
}

/** Posy's own git runs no hook or helper, but it cannot leave a repository's filters out. */
export async function vetRepository(folder: string, env: NodeJS.ProcessEnv): Promise<void> {
  const { gitHazard } = await import("../tools/shell/git-config.ts");
  const hazard = await gitHazard(folder, env, { helpers: false });
  if (!hazard) return;
  throw new UserError(
    `This repository's own git configuration (${hazard.name}) could run a program or reach outside it. If you trust it, run: git config --global --add safe.directory ${quoted(hazard.repository)}`,
  );
}
