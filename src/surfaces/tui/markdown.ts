import { Markdown, type MarkdownTheme } from "@earendil-works/pi-tui/dist/components/markdown.js";
import { drawDiffLine } from "./diff.ts";
import { bold, code, dim, italic, plain, struck, underline } from "./theme.ts";

const THEME: MarkdownTheme = {
  heading: bold,
  link: underline,
  linkUrl: dim,
  code,
  codeBlock: plain,
  codeBlockBorder: dim,
  quote: italic,
  quoteBorder: dim,
  hr: dim,
  listBullet: dim,
  bold,
  italic,
  strikethrough: struck,
  underline,
  highlightCode: (text, language) => text.split("\n").map(language === "diff" ? drawDiffLine : code),
};

/** One for each text, because it keeps what it has parsed while the text grows. */
export function newMarkdown(): Markdown {
  return new Markdown("", 0, 0, THEME);
}
