import type { Changes } from "../protocol/ports.ts";
import { clipMiddle } from "../protocol/text.ts";
import { diffSinceEdits, undoEdits } from "../tools/files/undo.ts";
import type { Versions } from "../tools/files/versions.ts";
import { uncommittedDiff } from "../worktrees/diff.ts";

const DIFF_CHARACTERS = 200_000;

export function createChanges(versions: Versions, env: NodeJS.ProcessEnv): Changes {
  return {
    async diff(workspace, edits, base): Promise<string> {
      const diff = (await uncommittedDiff(workspace, env, base)) ?? (await diffSinceEdits(versions, workspace, edits));
      return clipMiddle(diff, DIFF_CHARACTERS);
    },
    undo: (workspace, edits) => undoEdits(versions, workspace, edits),
  };
}
