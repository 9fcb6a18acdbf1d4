import type { CallTraits, Consent } from "../../protocol/tool.ts";
import { UNCHECKED } from "../define.ts";
import { deedsOf } from "./deeds.ts";
import { gitHazard } from "./git-config.ts";
import { grantFor } from "./grants.ts";
import { parseScript, type SimpleCommand } from "./parse.ts";
import { readerNamed, splitGit } from "./read-only.ts";
import { type Site, Surroundings } from "./surroundings.ts";
import { invocationsOf } from "./unwrap.ts";

type Reason = Pick<Consent, "reason" | "reasonInChinese">;

/** What is known of one simple command, run in one folder. */
interface Finding {
  changes: boolean;
  /** Why a command that looks read-only is not. */
  hazard?: Reason;
  /** What it reads beyond its reach, or may. */
  outside: Reason | undefined;
  grant: string | undefined;
}

const CHANGES: Reason = { reason: "may change things", reasonInChinese: "可能改动东西" };
const UNKNOWN_PLACE: Reason = {
  reason: "reads something that cannot be checked beforehand",
  reasonInChinese: "要读的东西事先无法确定",
};
/** Past these a script is not examined, and always asks. */
const MAX_COMMANDS = 200;
const MAX_WORDS = 2000;

export async function analyse(source: string, site: Site): Promise<Pick<CallTraits, "changes" | "consent" | "deeds">> {
  const { commands, opaque } = parseScript(source);
  const deeds = [...new Set(commands.flatMap((command) => invocationsOf(command)).flatMap(deedsOf))];
  if (opaque || commands.length > MAX_COMMANDS || commands.flatMap(({ words }) => words).length > MAX_WORDS) {
    return { changes: true, deeds, consent: UNCHECKED };
  }
  const surroundings = new Surroundings(site);
  const findings: Finding[] = [];
  for (const command of commands) {
    for (const folder of surroundings.folders ?? [undefined])
      findings.push(await examine(command, folder, surroundings));
    await surroundings.follow(command);
  }
  if (!surroundings.folders) findings.push({ changes: false, outside: UNKNOWN_PLACE, grant: undefined });
  return { changes: findings.some(({ changes }) => changes), deeds, consent: consentFor(findings) };
}

function consentFor(findings: Finding[]): Consent | undefined {
  const asking = findings.filter(({ changes, outside }) => changes || outside);
  if (asking.length === 0) return undefined;
  const known = asking.flatMap(({ grant }) => grant ?? []);
  const grants = known.length === asking.length ? [...new Set(known)] : [];
  const changing = asking.filter(({ changes }) => changes);
  if (changing.length > 0)
    return { ...((changing.every(({ hazard }) => hazard) && changing[0]?.hazard) || CHANGES), kind: "command", grants };
  return { ...UNKNOWN_PLACE, ...asking[0]?.outside, kind: "outside", grants };
}

async function examine(
  command: SimpleCommand,
  folder: string | undefined,
  surroundings: Surroundings,
): Promise<Finding> {
  const [program, ...words] = command.words;
  const expand = async (args: typeof words): Promise<string[] | undefined> =>
    folder === undefined ? plainValues(args) : surroundings.expand(args, folder);
  const [args, reads, writes] = await Promise.all([words, command.reads, command.writes].map(expand));
  const reader = program?.form === "plain" ? readerNamed(program.value) : undefined;
  let readOnly =
    reader !== undefined &&
    !command.assigns &&
    command.writes.length === 0 &&
    // An argument that is not known might be the very option that writes.
    (!reader.accepts || (args !== undefined && reader.accepts(args)));

  // Text that is only printed may be unknown, but a glob among it still lists a folder.
  const pathWords =
    readOnly && reader?.takes === "text" ? await expand(words.filter(({ form }) => form === "pattern")) : args;
  if (folder === undefined || !pathWords || !reads || !writes || (program && program.form !== "plain")) {
    return { changes: !readOnly || program?.value === "git", outside: UNKNOWN_PLACE, grant: undefined };
  }

  const gitFolder = program?.value === "git" ? (splitGit(pathWords).folder ?? ".") : undefined;
  const from = gitFolder?.startsWith("/") ? gitFolder : `${folder}/${gitFolder ?? "."}`;
  if (gitFolder && (await surroundings.mayBeBareRepository(from))) readOnly = false;
  const hazard = gitFolder && readOnly ? await hazardOfGit(from, surroundings.env) : undefined;
  const paths = pathsIn(program?.value, pathWords);
  // Given folders, diff opens the files in them.
  if (program?.value === "diff") paths.push(...(await surroundings.entriesOf(paths, folder)));
  const deep = reader?.descends?.(pathWords);
  // Whether it was given a folder, or takes the one it is in, is not told apart.
  if (deep) paths.push(".");
  const outside =
    (await surroundings.firstOutside([from, ...reads], folder)) ??
    (await surroundings.firstOutside(paths, from, { existing: reader?.takes === "mixed", deep })) ??
    (reader?.roams?.(pathWords) ? UNKNOWN_PLACE : undefined);

  const setting = { confined: !outside, inWorktree: await surroundings.isWorktree() };
  const grant = args && grantFor(command, [program?.value ?? "", ...args], setting);
  return {
    changes: !readOnly || hazard !== undefined,
    hazard,
    outside,
    grant: grant && grant + (await surroundings.suffixFor(folder)),
  };
}

async function hazardOfGit(folder: string, env: NodeJS.ProcessEnv): Promise<Reason | undefined> {
  const name = (await gitHazard(folder, env))?.name;
  if (name === undefined) return undefined;
  return {
    reason: `may run a program that the repository names (git's ${name})`,
    reasonInChinese: `可能运行仓库自己指定的程序（git 的 ${name}）`,
  };
}

function plainValues(args: SimpleCommand["words"]): string[] | undefined {
  return args.every(({ form }) => form === "plain") ? args.map(({ value }) => value) : undefined;
}

/** Every argument may be a path, and so may the end of an option: `--file=x`, `-fx`, `-nfx`. */
function pathsIn(program: string | undefined, args: readonly string[]): string[] {
  return args.flatMap((arg, at) => {
    if (program === "cut" && /^-d.$/.test(arg.length === 1 ? args[at - 1] + arg : arg)) return [];
    if (arg.startsWith("--")) return [arg, arg.slice(arg.indexOf("=") + 1)];
    const letters = /^-\w+/.exec(arg)?.[0] ?? "";
    return [arg, ...[...letters.slice(1, 32)].map((_, count) => arg.slice(count + 2)).filter(Boolean)];
  });
}
