import { tmpdir } from "node:os";
import { Git, type Vet } from "./git.ts";
import { onCopyOfIndex } from "./snapshot.ts";

const PLAIN = ["--no-ext-diff", "--no-textconv", "--submodule=short", "--no-color", "--relative"];

/** How a folder differs from a commit, untracked files included. Undefined if git does not keep the folder. */
export async function uncommittedDiff(
  folder: string,
  env: NodeJS.ProcessEnv,
  vet: Vet,
  base = "HEAD",
): Promise<string | undefined> {
  const git = Git.in(folder, env);
  if ((await git.root().catch(() => undefined)) === undefined) return undefined;
  await git.checkedBy(vet);
  const from = (await git.resolve(base)) ?? (await git.run("hash-object", "-t", "tree", "/dev/null"));
  return onCopyOfIndex(git, tmpdir(), async (onCopy) => {
    await onCopy.ask("add", "--intent-to-add", "--ignore-errors", "--", ".");
    return onCopy.run("diff", ...PLAIN, from, "--");
  });
}
