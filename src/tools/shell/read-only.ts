/** Options that a program is given, by any spelling that it takes: bundled (`-no`) or shortened (`--out`). */
export function hasOption(args: readonly string[], letters: string, ...names: string[]): boolean {
  return args.some((arg) => {
    const name = /^--([^=]+)/.exec(arg)?.[1];
    if (name) return names.some((full) => full.startsWith(name));
    return arg.startsWith("-") && [...letters].some((letter) => arg.includes(letter));
  });
}

type Test = (args: readonly string[]) => boolean;

/** A program that can be run so that it changes nothing. */
export interface Reader {
  /** Whether these arguments keep it so. Without this test, any do. */
  accepts?: Test;
  /** Whether they make it open files that they do not name, through links or lists. */
  roams?: Test;
  /** Whether they make it open the files below a folder. */
  descends?: Test;
  /** What its arguments are, if not all `paths`. `mixed` ones hold patterns too, which may look like paths. */
  takes?: "text" | "mixed";
}

const option =
  (letters: string, ...names: string[]): Test =>
  (args) =>
    hasOption(args, letters, ...names);
const without =
  (letters: string, ...names: string[]): Test =>
  (args) =>
    !hasOption(args, letters, ...names);
const each =
  (pattern: RegExp): Test =>
  (args) =>
    args.every((arg) => pattern.test(arg));
const operands = (args: readonly string[]): string[] => args.filter((arg) => !/^-./.test(arg));
const named = <Value>(names: string, value: Value): [string, Value][] => names.split(" ").map((name) => [name, value]);

const SED_ADDRESS = String.raw`(?:\d+|\$|/(?:[^/\\[\n]|\\.)*/)`;
const SED_SUBSTITUTION = String.raw`s/(?:[^/\\[\n]|\\.|\[\^?[^\]/[\n^][^\]/[\n]*\])*/(?:[^/\\\n]|\\.)*/[gIp\d]*`;
const SED_STEP = String.raw`(?:${SED_ADDRESS}(?:,(?:${SED_ADDRESS}|\+\d+))?)?!?(?:[pdq=]|${SED_SUBSTITUTION})`;
/** Scripts that only print, drop and substitute. The rest of sed's language can write and run. */
const SED_SCRIPT = new RegExp(`^${SED_STEP}(?:; *${SED_STEP})*;?$`);

const sedOnlyPrints: Test = (args) => {
  const scripts = args.includes("-e") ? args.filter((_, at) => args[at - 1] === "-e") : [];
  // BSD sed takes its first operand for the script even when -e comes later.
  return (
    args.every((arg) => !arg.startsWith("-") || /^-([nEr]+|e)$/.test(arg)) &&
    [operands(args)[0] ?? "", ...scripts].every((script) => SED_SCRIPT.test(script))
  );
};

/** With a name and no `--list`, `git branch` and `git tag` create it. */
const onlyLists: Test = (args) =>
  each(/^([^-].*|-[arl]|-[ar]?vv?|--(all|remotes|list|verbose|show-current|contains|(no-)?merged|(sort|format)=.*))$/)(
    args,
  ) &&
  (operands(args).length === 0 || /^(-l|--list|--contains|--(no-)?merged)$/.test(args[0] ?? ""));
const showsHistory = without("", "output", "ext-diff", "show-signature", "help");
const startsWith =
  (...verbs: string[]): Test =>
  (args) =>
    verbs.includes(args[0] ?? "") && showsHistory(args);

const GIT = new Map<string, Test>([
  ...named("status log show diff blame shortlog describe rev-parse rev-list merge-base", showsHistory),
  ...named("ls-files ls-tree cat-file show-ref for-each-ref check-ignore diff-tree", showsHistory),
  ...named("branch tag", onlyLists),
  ["grep", without("O", "open-files-in-pager", "help")],
  ["remote", (args) => each(/^-v$/)(args) || startsWith("get-url")(args)],
  ["stash", startsWith("list", "show")],
  ["worktree", startsWith("list")],
  ["reflog", (args) => args.length === 0 || startsWith("show")(args)],
  ["--version", each(/^$/)],
]);

/** Splits off the only options before git's subcommand that are understood. Others, like `-c`, can run programs. */
export function splitGit(args: readonly string[]): { folder: string | undefined; rest: readonly string[] } {
  const rest = args[0] === "--no-pager" ? args.slice(1) : args;
  return rest[0] === "-C" ? { folder: rest[1], rest: rest.slice(2) } : { folder: undefined, rest };
}

const gitOnlyReads: Test = (args) => {
  const [subcommand = "", ...rest] = splitGit(args).rest;
  return GIT.get(subcommand)?.(rest) ?? false;
};

const FIND_ACTION = /^-(exec|execdir|ok|okdir|delete|fls|fprint.*)$/;

const READERS = new Map<string, Reader>([
  ...named<Reader>("echo true false : pwd sleep seq tr basename dirname uname whoami id nproc which", {
    takes: "text",
  }),
  ...named<Reader>("cat head tail nl tac rev cut paste comm cmp fold od stat df readlink realpath cd", {}),
  ...named<Reader>("md5sum sha1sum sha256sum shasum", { roams: option("c", "check") }),
  ...named<Reader>("grep egrep fgrep", {
    takes: "mixed",
    roams: option("RS", "dereference-recursive"),
    descends: option("rd", "recursive", "directories"),
  }),
  // `-v` evaluates a subscript, which can run a command.
  ...named<Reader>("test [", { accepts: (args) => !args.includes("-v") && !args.includes("-R") }),
  ...named<Reader>("node npm python python3 gcc make", {
    takes: "text",
    accepts: (args) => args.join() === "--version",
  }),
  ["ls", { roams: option("L", "dereference") }],
  ["wc", { roams: option("", "files0-from") }],
  ["du", { roams: option("L", "dereference", "files0-from") }],
  ["diff", { roams: option("r", "recursive") }],
  ["tree", { accepts: without("oR"), roams: option("l", "fromfile") }],
  ["file", { accepts: without("CzZ", "compile", "uncompress"), roams: option("fm", "files-from", "magic-file") }],
  [
    "sort",
    { accepts: without("oT", "output", "compress-program", "temporary-directory"), roams: option("", "files0-from") },
  ],
  // Its second operand is an output file.
  ["uniq", { accepts: (args) => args.slice(0, -1).every((arg) => /^-[cdui]+$/.test(arg)) }],
  ["printf", { takes: "text", accepts: ([format = ""]) => !/^-|%[^a-zA-Z%]*[hjlLtz]*n/.test(format) }],
  ["date", { takes: "text", accepts: each(/^(\+.*|-u|-R|-I\w*)$/) }],
  ["set", { takes: "text", accepts: each(/^(-[eux]*o?|pipefail)$/) }],
  ["command", { takes: "text", accepts: ([first]) => first === "-v" }],
  [
    "jq",
    {
      takes: "mixed",
      roams: (args) =>
        hasOption(args, "fL", "from-file") || args.some((arg) => /\b(import|include|env|ENV)\b/.test(arg)),
    },
  ],
  ["sed", { takes: "mixed", accepts: sedOnlyPrints }],
  [
    "git",
    { takes: "mixed", accepts: gitOnlyReads, descends: (args) => /^(grep|diff)$/.test(splitGit(args).rest[0] ?? "") },
  ],
  [
    "rg",
    {
      takes: "mixed",
      accepts: without("z", "pre", "hostname-bin", "search-zip"),
      roams: option("L", "follow"),
      descends: () => true,
    },
  ],
  [
    "find",
    {
      accepts: (args) => !args.some((arg) => FIND_ACTION.test(arg)),
      roams: (args) => args.some((arg) => /^-([A-Z]*L[A-Za-z]*|follow|files0-from)$/.test(arg)),
    },
  ],
]);

/** Only a bare name counts: `./ls` could be anything. */
export function readerNamed(program: string): Reader | undefined {
  return READERS.get(program);
}
