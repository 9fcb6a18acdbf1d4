import { describe, expect, it } from "vitest";
import { printable } from "../../src/surfaces/printable.ts";
import { newMarkdown } from "../../src/surfaces/tui/markdown.ts";
import { piecesOf } from "../../src/surfaces/tui/pieces.ts";

const draw = (text: string) => newMarkdown()(text, 60).map(printable);
const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index + 1));

describe("long Markdown, which is drawn in pieces,", () => {
  it.each([
    ["paragraphs", times(99, (n) => `Point **${n}**.`).join("\n\n"), times(99, (n) => `Point ${n}.`).join("\n\n")],
    ["a list", times(300, (n) => `${n}. *a* point`).join("\n"), times(300, (n) => `${n}. a point`).join("\n")],
    [
      "code with gaps and fences in it",
      `\`\`\`\`md\n${times(200, (n) => `# *${n}*\n\n\`\`\``).join("\n")}\n\`\`\`\`\n\n**After**`,
      `${times(200, (n) => `  # *${n}*\n\n  \`\`\``).join("\n")}\n\nAfter`,
    ],
  ])("shows no seam in %s", (_, text, drawn) => {
    expect(piecesOf(text).length).toBeGreaterThan(1);
    expect(draw(text).join("\n")).toBe(drawn);
  });

  it("keeps a table whole, and a link's definition in sight", () => {
    const lines = draw(
      `See [it][1].\n\n| a | b |\n|---|---|\n${times(300, (n) => `| ${n} | x |`).join("\n")}\n\n[1]: https://example.com`,
    );
    expect(lines.filter((line) => /^│ \d+ +│ x │$/.test(line))).toHaveLength(300);
    expect(lines.at(-1)).toContain("https://example.com");
  });

  it("ends the same whether it was streamed or came whole", () => {
    const text = "# Title\n\nSome **words**.\n\n```js\nlet a = 1;\n```\n\n- one\n  - two\n\n> said\n\n".repeat(20);
    const streamed = newMarkdown();
    for (let length = 0; length < text.length; length += 7) streamed(text.slice(0, length), 60);
    expect(streamed(text, 60)).toEqual(newMarkdown()(text, 60));
  });

  it("leaves a line unparsed if its marks would stall the parser", () => {
    expect(draw("*a **b ".repeat(6000)).join(" ")).toBe("*a **b ".repeat(6000).trim());
  });
});
