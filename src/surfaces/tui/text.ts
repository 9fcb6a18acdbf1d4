import { homedir } from "node:os";
import { headline } from "../../protocol/text.ts";
import { printable } from "../printable.ts";
import { sliceByColumn, visibleWidth, wrapTextWithAnsi } from "./kit.ts";
import { type Paint, plain } from "./theme.ts";

const MIN_WIDTH = 8;

/** Anyone's text, made safe to draw. Tabs become spaces, so that its width is known. */
export function clean(text: string): string {
  return printable(text).replaceAll("\t", "    ");
}

/** Cuts a line that is safe already. */
export function clip(line: string, width: number): string {
  if (visibleWidth(line) <= width) return line;
  return `${sliceByColumn(line, 0, Math.max(0, width - 1), true)}…${line.includes("\x1b") ? "\x1b[0m" : ""}`;
}

/** The start of anyone's text, as one line. */
export function oneLine(text: string, width: number): string {
  return clip(headline(clean(text.slice(0, 2000)), Math.max(MIN_WIDTH, width * 2)), width);
}

/** Wraps text that is safe already. */
export function wrap(text: string, width: number, paint: Paint = plain): string[] {
  return wrapTextWithAnsi(text, Math.max(MIN_WIDTH, width)).map(paint);
}

export function hang(lines: readonly string[], first: string, rest = " ".repeat(visibleWidth(first))): string[] {
  return lines.map((line, index) => (index === 0 ? first : rest) + line);
}

/** One part at each edge. The left gives way. */
export function spread(left: string, right: string, width: number): string {
  if (right === "") return clip(left, width);
  const shown = clip(left, Math.max(MIN_WIDTH, width - visibleWidth(right) - 2));
  return clip(shown + " ".repeat(Math.max(2, width - visibleWidth(shown) - visibleWidth(right))) + right, width);
}

export function padTo(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - visibleWidth(text)));
}

/** As many of the parts as fit, from the first on. */
export function joinToFit(parts: (string | false | undefined)[], width: number): string {
  return parts
    .filter((part): part is string => Boolean(part))
    .reduce((line, part) => {
      if (line === "") return clip(part, width);
      return visibleWidth(line) + 3 + visibleWidth(part) <= width ? `${line} · ${part}` : line;
    }, "");
}

export function shortPath(path: string): string {
  return clean(`${path}/`.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path);
}
