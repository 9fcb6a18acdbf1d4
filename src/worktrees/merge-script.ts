import { LOCATING_VARIABLES } from "./git.ts";

export interface Merge {
  /** The top folder of the user's checkout. */
  root: string;
  branch: string;
  base: string;
  work: string;
}

/** The ref that remembers how much of a branch is already in the workspace. */
export function mergedRef(branch: string): string {
  return `refs/posy/merged/${branch}`;
}

export function quoted(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** `git merge` refuses a checkout with uncommitted changes, and `git apply` one that changed near the same lines. */
export function mergeScript({ root, branch, base, work }: Merge): string {
  return `#!/bin/sh
# Merges an executor's work into the workspace's files, beside any uncommitted changes.
# It commits and stages nothing, and brings in only what it has not brought in before.
set -eu
unset ${LOCATING_VARIABLES.join(" ")}
cd ${quoted(root)}
branch=${quoted(branch)} merged=${quoted(mergedRef(branch))} work=${work}
git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.splitIndex=false "$@"; }
base=$(git rev-parse --quiet --verify "$merged" || echo ${base})

# A throwaway index describes the files as they are now.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
index=$(git rev-parse --git-path index)
[ ! -f "$index" ] || cp -p "$index" "$scratch/index"
export GIT_INDEX_FILE="$scratch/index"
git add --all --ignore-errors || [ $? -eq 1 ]
# Git would overwrite an ignored file that lies in the way.
git diff-tree -r -z --name-only --diff-filter=A "$base" "$work" |
  xargs -0 sh -c 'for file; do [ ! -f "$file" ] || printf "%s\\0" "$file"; done' sh |
  git update-index --add -z --stdin
files=$(git write-tree)

export "GITHEAD_$files=workspace" "GITHEAD_$work=$branch"
status=0
git merge-recursive "$base" -- "$files" "$work" || status=$?
[ $status -le 1 ] || exit $status
git update-ref "$merged" "$work"
if [ $status -eq 0 ]; then echo "Merged $branch."; else echo "Merged $branch, with the conflicts above to resolve."; fi
exit $status
`;
}
