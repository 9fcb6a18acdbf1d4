import { basename } from "node:path";
import { parseScript, type SimpleCommand } from "./parse.ts";

/** A program by its bare name, and its arguments. */
export type Invocation = readonly [program: string, ...args: string[]];

/** Programs that run another, each with its options that take a value. */
const WRAPPERS = new Map<string, RegExp | undefined>([
  ["sudo", /^-[ugCDhpRT]$/],
  ["doas", /^-[uC]$/],
  ["env", /^-[uC]$/],
  ["nice", /^-n$/],
  ["timeout", /^-[ks]$/],
  ["xargs", /^-[IndLPsEa]$/],
  ["npx", /^(-p|--package)$/],
  ...["time", "nohup", "setsid", "stdbuf", "exec", "command", "bunx", "uvx", "cross-env"].map(
    (name): [string, undefined] => [name, undefined],
  ),
]);
const TWO_WORD_WRAPPER = /^((npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv|pipx) run|python[\d.]* -m)$/;
const SHELL = /^(ba|z|da|k)?sh$/;
const MAX_DEPTH = 8;

/**
 * What a command runs in the end, through `sudo`, `npx`, `bash -c` and the like. This is a best reading, for deeds and
 * progress. Nothing is approved on its word.
 */
export function invocationsOf({ words }: SimpleCommand, depth = 0): Invocation[] {
  return unwrap(
    words.map(({ value }) => value),
    depth,
  );
}

function unwrap([path, ...args]: readonly string[], depth: number): Invocation[] {
  if (path === undefined) return [];
  const program = basename(path).replace(/@[\w.^~]+$/, "");
  const itself: Invocation[] = [[program, ...args]];
  if (depth === MAX_DEPTH || (program === "command" && args[0] === "-v")) return itself;
  const inScript = (source = ""): Invocation[] =>
    parseScript(source).commands.flatMap((command) => invocationsOf(command, depth + 1));

  if (WRAPPERS.has(program)) return unwrap(afterOptions(args, WRAPPERS.get(program)), depth + 1);
  if (TWO_WORD_WRAPPER.test(`${program} ${args[0]}`)) return unwrap(afterOptions(args.slice(1)), depth + 1);
  if (program === "eval") return inScript(args.join(" "));
  if (program === "ssh")
    return inScript(
      afterOptions(args, /^-[ipoJlF]$/)
        .slice(1)
        .join(" "),
    );
  if (SHELL.test(program)) {
    const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
    if (flag >= 0) return inScript(args[flag + 1]);
  }
  if (program === "find") {
    const actions = args.flatMap((arg, at) => (/^-(exec|ok)(dir)?$/.test(arg) ? [at + 1] : [])).slice(0, MAX_DEPTH);
    return [...itself, ...actions.flatMap((at) => unwrap(args.slice(at), MAX_DEPTH))];
  }
  return itself;
}

/** Skips options, assignments and durations. */
export function afterOptions(args: readonly string[], takesValue?: RegExp): readonly string[] {
  const first = args.findIndex(
    (arg, at) => !/^(-|\w+=|[\d.]+[smhd]?$)/.test(arg) && !takesValue?.test(args[at - 1] ?? ""),
  );
  return first < 0 ? [] : args.slice(first);
}
