import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";

export interface Arg {
  /** As it was typed. */
  text: string;
  /** Without its quotes. */
  value: string;
  /** A `pattern` holds a glob, braces or `~`. What a `dynamic` word becomes is known only when it runs. */
  form: "plain" | "pattern" | "dynamic";
}

export interface SimpleCommand {
  /** Its words and redirections as typed, less those that only join or discard output. */
  text: string;
  /** The program, then its arguments. */
  words: Arg[];
  /** It sets a variable, which can change what any program does. */
  assigns: boolean;
  reads: Arg[];
  writes: Arg[];
  /** A pipe, a file or a here-document feeds it. */
  fed: boolean;
  /** Whether the shell itself runs it exactly once, or it runs at most once, or it may repeat. */
  runs: "surely" | "perhaps" | "repeatedly";
}

export interface Script {
  /** In the order written, those inside substitutions too. */
  commands: SimpleCommand[];
  /** The commands do not tell the whole story: there is a syntax error, syntax that acts by itself, or a variable that may hold a secret. */
  opaque: boolean;
}

type Setting = Pick<SimpleCommand, "fed" | "runs">;

/** Syntax that has no effect of its own. All else, such as functions and arithmetic, makes a script opaque. */
const INERT = new Set<SyntaxNode["type"]>([
  "CompoundList",
  "Subshell",
  "BraceGroup",
  "If",
  "Elif",
  "Case",
  "CaseItem",
  "Time",
  "Negation",
  "Word",
  "Literal",
  "Glob",
  "SingleQuoted",
  "DoubleQuoted",
  "AnsiCQuoted",
  "BraceExpansion",
  "CommandExpansion",
  "Assignment",
  "Redirect",
  "FileDescriptor",
  "HereString",
  "HereDoc",
  "HereDocDelimiter",
  "HereDocBody",
]);
/** The script's own variables, and those of the environment that hold no secret. */
const OPEN_VARIABLE =
  /^([a-z][a-z0-9_]*|\d+|[?#@*$!-]|HOME|PWD|OLDPWD|PATH|SHELL|USER|LANG|TERM|TMPDIR|OSTYPE|RANDOM)$/;
const HARMLESS_SINK = /^\/dev\/(null|stdout|stderr)$/;

export function parseScript(source: string): Script {
  const script: Script = { commands: [], opaque: false };

  function visit(node: SyntaxNode, setting: Setting): void {
    const nested: Setting = { ...setting, runs: setting.runs === "surely" ? "perhaps" : setting.runs };
    let settingOf = (_child: SyntaxNode): Setting => nested;
    switch (node.type) {
      case "Script":
        script.opaque ||= Boolean(node.errors?.length);
        settingOf = () => setting;
        break;
      case "Statement":
        if (!node.background) settingOf = () => setting;
        break;
      case "AndOr":
        settingOf = (child) => (child === node.commands[0] ? setting : nested);
        break;
      case "Pipeline":
        settingOf = (child) => (child === node.commands[0] ? nested : { ...nested, fed: true });
        break;
      case "ProcessSubstitution":
        settingOf = () => ({ ...nested, fed: true });
        break;
      case "For":
        // Upper-case names, PATH among them, steer the shell and other programs.
        script.opaque ||= !/^[a-z][a-z0-9_]*$/.test(node.name.text);
        script.commands.push(listing(node.wordlist ?? [], nested));
        settingOf = () => ({ ...nested, runs: "repeatedly" });
        break;
      case "While":
        settingOf = () => ({ ...nested, runs: "repeatedly" });
        break;
      case "Redirected":
        script.opaque ||= !node.redirects.every(isHarmless);
        break;
      case "SimpleExpansion":
      case "ParameterExpansion":
        script.opaque ||= !OPEN_VARIABLE.test(node.text.replace(/^\$\{(\w+)\}$|^\$(?!\{)(.*)/, "$1$2"));
        break;
      case "Command":
        script.commands.push(simpleCommand(node, setting));
        break;
      default:
        script.opaque ||= !INERT.has(node.type);
    }
    if (node.type === "CommandExpansion" || node.type === "ProcessSubstitution") script.opaque ||= !node.script;
    forEachChild(node, (child) => visit(child, settingOf(child)));
  }

  try {
    visit(parse(source), { fed: false, runs: "surely" });
  } catch {
    script.opaque = true; // nested too deeply
  }
  return script;
}

function simpleCommand(node: Command, { fed, runs }: Setting): SimpleCommand {
  const redirects = node.redirects.filter((redirect) => !isHarmless(redirect));
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  const words = [...(node.name ? [node.name] : []), ...node.args].map(
    (word): Arg =>
      word.type === "Word"
        ? argOf(word)
        : { ...argOf(word.value.type === "Word" ? word.value : undefined), text: word.text },
  );
  const files = redirects.filter((redirect) => redirect.type === "Redirect");
  const typedFiles = files.map(
    ({ descriptor, operator, target }) =>
      `${descriptor?.type === "FileDescriptor" ? descriptor.value : ""}${operator} ${target?.text}`,
  );
  return {
    text: [...assignments.map(({ text }) => text), ...words.map(({ text }) => text), ...typedFiles].join(" "),
    words,
    assigns: assignments.length > 0,
    reads: files.filter(({ operator }) => operator === "<").map(({ target }) => argOf(target)),
    writes: files.filter(({ operator }) => operator !== "<").map(({ target }) => argOf(target)),
    fed: fed || redirects.some(({ operator }) => operator.startsWith("<")),
    runs,
  };
}

/** A loop's list of words reveals what `echo` would. */
function listing(words: readonly Word[], setting: Setting): SimpleCommand {
  const all: Arg[] = [{ text: "echo", value: "echo", form: "plain" }, ...words.map(argOf)];
  return { text: all.map(({ text }) => text).join(" "), words: all, assigns: false, reads: [], writes: [], ...setting };
}

function isHarmless(redirect: Redirection): boolean {
  if (redirect.type !== "Redirect") return false;
  const target = redirect.target?.text ?? "";
  return HARMLESS_SINK.test(target) || (redirect.operator.endsWith("&") && /^[012-]$/.test(target));
}

function argOf(word: Word | undefined): Arg {
  if (!word) return { text: "", value: "", form: "dynamic" };
  const { text, value } = word;
  const types = (word.parts ?? [])
    .flatMap<WordPart>((part) => (part.type === "DoubleQuoted" ? part.parts : [part]))
    .map(({ type }) => type);
  const isPlain = (type: string): boolean => type === "Literal" || type === "SingleQuoted";
  if (types.every(isPlain) && !/^(\w+=(.*:)?)?~/.test(text)) return { text, value, form: "plain" };
  // A pattern is handed to bash to expand, so it must hold nothing that could run, whatever the parser made of it.
  const isPattern = types.every((type) => isPlain(type) || type === "Glob" || type === "BraceExpansion");
  return { text, value, form: isPattern && !/[$`<>();&|\n]/.test(text) ? "pattern" : "dynamic" };
}
