import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/** A little project whose commands take long enough to be talked over. */
const FILES: Record<string, string> = {
  "README.md":
    "# Bouquet\n\nA practice project for Posy. `node build.mjs` is slow, and `node build.mjs --fast` is not.\n",
  "src/price.mjs": "export const price = (stems, each) => stems * each;\n",
  "build.mjs": `import { setTimeout as sleep } from "node:timers/promises";

const [modules, pause] = process.argv.includes("--fast") ? [12, 100] : [900, 100];
for (let done = 1; done <= modules; done++) {
  await sleep(pause);
  console.log(\`[\${done}/\${modules}] compiling petal-\${done}.mjs\`);
}
console.log("built");
`,
  "test.mjs": `import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { price } from "./src/price.mjs";

for (let stems = 1; stems <= 360; stems++) {
  await sleep(250);
  assert.equal(price(stems, 2), stems + stems);
  console.log(\`[\${stems}/360] prices a bunch of \${stems}\`);
}
`,
};

export async function layOutProject(workspace: string): Promise<void> {
  for (const [name, content] of Object.entries(FILES)) {
    const path = join(workspace, name);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, content, { mode: 0o600 });
  }
}
