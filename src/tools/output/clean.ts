import stripAnsi from "strip-ansi";

/** Turns what was meant for a terminal into plain text. Of a line that was rewritten, the last version stays. */
export function clean(raw: string): string {
  return stripAnsi(raw)
    .split("\n")
    .map((line) => line.split("\r").findLast((version) => version !== "") ?? "")
    .join("\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
}

/** The start of the text, cut at a line's end where one is near. */
export function startOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const lineEnd = text.lastIndexOf("\n", length);
  return text.slice(0, lineEnd > length / 2 ? lineEnd : length).replace(/\p{Cs}$/u, "");
}

/** The end of the text, cut at a line's start where one is near. */
export function endOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.slice(-length);
  const lineEnd = end.indexOf("\n");
  return end.slice(lineEnd < length / 2 ? lineEnd + 1 : 0).replace(/^\p{Cs}/u, "");
}
