import { basename } from "node:path";
import type { Deed } from "../../protocol/tool.ts";
import { hasOption, readerNamed } from "./read-only.ts";
import { afterOptions, type Invocation } from "./unwrap.ts";

/** Words that name a deed when they are a program, a subcommand or part of a script's name. */
const VERBS: Record<Deed, RegExp> = {
  push: /^push$/,
  commit: /^commit$/,
  merge: /^merge$/,
  delete:
    /^(rm|rmi|rmdir|rimraf|unlink|shred|delete|remove|clean|prune|purge|destroy|drop|dropdb|uninstall|unpublish)$/,
  publish: /^(publish|release|upload)$/,
  deploy: /^(re)?deploy$/,
  install: /^(re)?install$/,
  migrate: /^(migrate|migrations?)$/,
  restart: /^(restart|reload|reboot)$/,
};

/** Deeds under other names, by a program and its operands. */
const IDIOMS: [RegExp, ...Deed[]][] = [
  [
    /^((npm|pnpm|yarn|bun) (i|ci|add|update|upgrade)|yarn$|(cargo|uv|poetry|bundle|apk) (add|sync)|go get)\b/,
    "install",
  ],
  [/^((docker|podman|gem) (image )?push|mvn .*deploy)\b/, "publish"],
  [/^(kubectl (apply|rollout|replace|scale)|(terraform|tofu) apply|helm (install|upgrade)|pulumi up)\b/, "deploy"],
  [/^(vercel$|ansible-playbook\b)/, "deploy"],
  [/^(alembic (up|down)grade|flask db (up|down)grade|prisma db push)\b/, "migrate"],
  [/^git (pull|rebase)\b/, "merge"],
  [/^git (cherry-pick|revert)\b/, "commit"],
  [/^git (stash (drop|clear)|worktree (remove|prune))\b/, "delete"],
];

/** Their operands are files, patterns or prose, whatever they sound like. */
const TAKES_DATA =
  /^(cp|mv|ln|mkdir|touch|chmod|chown|tee|tar|awk|curl|wget|pytest|vitest|jest|tsc|eslint|prettier|rm)$/;
const INTERPRETER = /^((ba|z|da)?sh|source|\.|node|tsx|python[\d.]*|ruby|perl|php)$/;
const TASK_RUNNER = /^(npm|pnpm|yarn|bun|make|just|rake|rails|gradlew?|mvnw?|task|turbo|nx)$/;
const TAKES_VALUE = /^(-[CcfnFp]|--(prefix|filter|cwd|workspace|namespace|context|profile|git-dir|work-tree))$/;
/** What follows these subcommands is data too. */
const LAST_VERB = /^(test|install|add|i|view|info|show|get|list|logs|search|help|status|describe)$/;

export function deedsOf([program, ...args]: Invocation): Deed[] {
  const operands = leadingOperands(args);
  const phrase = [program, ...operands].join(" ");
  const names = namesIn(program, operands);
  const deeds = (Object.keys(VERBS) as Deed[]).filter((deed) => names.some((name) => VERBS[deed].test(name)));
  deeds.push(...IDIOMS.flatMap(([pattern, ...implied]) => (pattern.test(phrase) ? implied : [])));
  if (deletesByOption(phrase, args)) deeds.push("delete");
  return deeds;
}

function leadingOperands(args: readonly string[]): string[] {
  const operands: string[] = [];
  for (let rest = afterOptions(args, TAKES_VALUE); rest[0] !== undefined && operands.length < 3; ) {
    operands.push(rest[0]);
    if (LAST_VERB.test(rest[0])) break;
    rest = afterOptions(rest.slice(1), TAKES_VALUE);
  }
  return operands;
}

function namesIn(program: string, operands: string[]): string[] {
  const parts = (name: string): string[] => name.toLowerCase().split(/[^a-z]+/);
  if (program === "git") return operands.slice(0, 1);
  if (TASK_RUNNER.test(program)) return operands.flatMap(parts);
  if (INTERPRETER.test(program)) return [...parts(basename(operands[0] ?? "")), ...operands.slice(1)];
  return TAKES_DATA.test(program) || readerNamed(program) ? [program] : [...parts(program), ...operands];
}

function deletesByOption(phrase: string, args: readonly string[]): boolean {
  if (/^git (branch|tag|push)\b/.test(phrase)) return hasOption(args, "dD", "delete");
  if (/^git reset\b/.test(phrase)) return args.includes("--hard");
  return /^(find|rsync|aws)\b/.test(phrase) && args.some((arg) => /^--?delete/.test(arg));
}
