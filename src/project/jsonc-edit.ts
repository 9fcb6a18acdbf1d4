import * as jsonc from "jsonc-parser/lib/esm/main.js";
import { withPlainSpaces } from "./jsonc.ts";

/** Sets one key, or with undefined removes it. Comments, indentation and line ends stay. */
export function withKey(text: string, key: string, value: unknown): string {
  const tree = jsonc.parseTree(withPlainSpaces(text), [], { allowTrailingComma: true });
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  if (!tree) return withKey(`${text}${/[^\n]$/.test(text) ? eol : ""}{${eol}}${eol}`, key, value);
  const splice = (from: number, to: number, insert = ""): string => text.slice(0, from) + insert + text.slice(to);
  const properties = tree.children ?? [];
  const node = jsonc.findNodeAtLocation(tree, [key]);
  if (node && value !== undefined) return splice(node.offset, node.offset + node.length, JSON.stringify(value));
  // The library's own edits take neighbouring comments away with a key, and part a line from its comment.
  if (node?.parent) {
    const end = node.offset + node.length;
    const comma = commaAfter(text, end);
    const rest = comma === undefined ? text.slice(end) : text.slice(end, comma) + text.slice(comma + 1);
    const between = text.slice(node.parent.offset, node.offset).replace(/^"(\\.|[^"\\])*"/, "");
    const comments = between.match(/\/\/.*\r?\n|\/\*[\s\S]*?\*\//g) ?? [];
    const before = text.slice(0, node.parent.offset) + comments.join("");
    return (/^[ \t]*\r?\n/.test(rest) ? before.replace(/\r?\n[ \t]*$/, "") : before) + rest;
  }
  if (value === undefined) return text;
  const last = properties.at(-1);
  const close = tree.offset + tree.length - 1;
  const end = text.slice(0, close).trimEnd().length;
  const indent = (last && /\n([ \t]+)$/.exec(text.slice(0, last.offset))?.[1]) ?? "  ";
  const added = splice(end, close, `${eol}${indent}${JSON.stringify(key)}: ${JSON.stringify(value)}${eol}`);
  const lastEnd = last && last.offset + last.length;
  if (lastEnd === undefined || commaAfter(text, lastEnd) !== undefined) return added;
  return `${added.slice(0, lastEnd)},${added.slice(lastEnd)}`;
}

function commaAfter(text: string, offset: number): number | undefined {
  const scanner = jsonc.createScanner(withPlainSpaces(text), true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
