import { drawDiffLine } from "./diff.ts";
import { code, dim, good, plain, warn } from "./theme.ts";

const KEYWORDS =
  "async await break case catch class const continue def defer do done elif else enum except export extends false False fi finally fn for from func function if impl import in interface let match mut new nil None null package pub public raise return self static struct switch then this throw true True try type use var while with yield";
const HASH_COMMENTS = /^(py|python|sh|bash|zsh|shell|rb|ruby|ya?ml|toml|make|makefile|dockerfile|r|perl)$/;
const PROSE = /^(|text|txt|plain|plaintext|console|log|output|md|markdown)$/;
const LONGEST_LINE = 500;

function tokens(comment: string): RegExp {
  const strings = String.raw`"(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])*'|\x60[^\x60]*\x60`;
  const words = KEYWORDS.replaceAll(" ", "|");
  return new RegExp(
    String.raw`((?<!\S)${comment}.*)|(${strings})|(\b\d[\d._]*\b)|(?<![.\w-])(?:${words})(?![\w-])`,
    "g",
  );
}
const [SLASHED, HASHED] = [tokens("//"), tokens("#")];

/** Tints what most languages share, a line at a time: comments, strings, numbers and keywords. It needs no grammars. */
export function highlight(text: string, language = ""): string[] {
  const name = language.toLowerCase();
  const pattern = HASH_COMMENTS.test(name) ? HASHED : SLASHED;
  const tint = (line: string): string =>
    line.length > LONGEST_LINE
      ? line
      : line.replace(pattern, (token, comment, string, number) =>
          (comment ? dim : string ? good : number ? warn : code)(token),
        );
  return text.split("\n").map(name === "diff" ? drawDiffLine : PROSE.test(name) ? plain : tint);
}
