/** A block that an editor shows as it is, whatever the text holds. */
export function fenced(text: string, language = ""): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** Plain text that keeps its lines, and in which nothing is taken for Markdown or HTML. */
export function literal(text: string): string {
  return text
    .replace(/[\\`*_[\]<>#|~&$]/g, "\\$&")
    .replace(/^ +/gm, (indent) => "\u00a0".repeat(indent.length))
    .replaceAll("\n", "  \n");
}
