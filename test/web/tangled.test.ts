import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isTangled } from "../../src/surfaces/web/page/tangled.ts";

test("Markdown that would hold up the page is told from a real document and from code", () => {
  const table = `${"|a".repeat(1000)}\n${"|-".repeat(1000)}\n${"a\n".repeat(1000)}`;
  for (const text of [table, `${"- ".repeat(20_000)}a`, "> ".repeat(99), "*a ".repeat(9000), "a".repeat(70_000)])
    expect(isTangled(text)).toBe(true);
  const code = `\`\`\`c\n${"int *a_b[2];\n".repeat(900)}`;
  for (const text of [readFileSync("docs/web.md", "utf8"), code, `${code}\`\`\`\n\ndone`])
    expect(isTangled(text)).toBe(false);
});
