import type { SimpleCommand } from "./parse.ts";

const TEST_OPTIONS =
  /^(--|-[qvxstku]|-vv|--(run|watch=false|coverage|verbose|silent|lf|tb=\w+|maxfail=\d+|no-header))$/;
const CARGO_OPTIONS =
  /^(--|-[qvp]|--(release|all|workspace|all-targets|all-features|features|lib|bin|test|nocapture|check))$/;
const NONE = /^$/;

/**
 * Commands that may be granted by their first words. That holds only with the options listed: others can name a
 * program to run or a folder to empty. Any other command is granted as typed, or not at all.
 */
const FAMILIES: [prefix: RegExp, options: RegExp][] = [
  [/^(npm|pnpm|yarn|bun) (run )?test(?= |$)/, TEST_OPTIONS],
  [/^(pytest|python3? -m pytest|npx (vitest|jest))(?= |$)/, TEST_OPTIONS],
  [/^cargo (build|check|test|clippy|fmt)(?= |$)/, CARGO_OPTIONS],
  [/^go (test|vet)(?= |$)/, /^-(v|race|short|cover|run|count=\d+)$/],
  [/^git add(?= |$)/, /^(--|-[Au]|--all)$/],
  [/^git commit(?= |$)/, /^(--|-[aqs]*m?|--(all|message(=.*)?))$/s],
  [/^mkdir(?= |$)/, /^-p$/],
  [/^touch(?= |$)/, NONE],
];

/**
 * What "always allow" would remember of a command whose words are all known, or undefined if that could not be
 * remembered safely. `confined` says that it names nothing outside the workspace. What is harmless in a worktree, such as
 * `git reset --hard`, may not be in the user's own checkout.
 */
export function grantFor(
  command: SimpleCommand,
  argv: readonly string[],
  { confined, inWorktree }: { confined: boolean; inWorktree: boolean },
): string | undefined {
  const family = confined && !command.assigns && command.writes.length === 0 ? familyOf(argv) : undefined;
  // `sh` or `python` on the end of a pipe is whatever comes down the pipe.
  return command.fed ? undefined : (family ?? `${command.text}${inWorktree ? " (in a worktree)" : ""}`);
}

function familyOf(argv: readonly string[]): string | undefined {
  for (const [pattern, options] of FAMILIES) {
    const prefix = pattern.exec(argv.join(" "))?.[0].split(" ");
    if (!prefix?.every((word, at) => word === argv[at])) continue;
    // pytest reads more options from `@file`.
    if (argv.slice(prefix.length).every((arg) => !/^[-@]/.test(arg) || options.test(arg))) return prefix.join(" ");
  }
  return undefined;
}
