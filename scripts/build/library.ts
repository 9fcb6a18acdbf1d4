import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

/** Bundled in one pass with the command, so that they share their chunks. */
export const LIBRARY_ENTRIES = { index: "src/library/index.ts", triage: "src/library/triage.ts" };

/** Writes dist/types: the declarations of the entries and of what they import, and of nothing else. */
export async function buildDeclarations(): Promise<void> {
  const all = await mkdtemp(join(tmpdir(), "posy-types-"));
  try {
    const entries = Object.values(LIBRARY_ENTRIES);
    const flags = "--ignoreConfig --noCheck --declaration --emitDeclarationOnly --module nodenext --rootDir .".split(
      " ",
    );
    await promisify(execFile)(process.execPath, [
      "node_modules/typescript/bin/tsc",
      ...flags,
      "--outDir",
      all,
      ...entries,
    ]);

    const reached = new Set(entries);
    for (const source of reached) {
      const name = source.replace(/\.ts$/, ".d.ts");
      const text = await readFile(join(all, name), "utf8");
      for (const [, path = ""] of text.matchAll(RELATIVE_IMPORT)) reached.add(join(dirname(source), `${path}.ts`));
      const target = name.replace(/^src/, "dist/types");
      await mkdir(dirname(target), { recursive: true });
      await writeFile(target, text.replace(RELATIVE_IMPORT, '"$1.js"'));
    }
  } finally {
    await rm(all, { recursive: true });
  }
}

const RELATIVE_IMPORT = /"(\.\.?\/[^"]+)\.ts"/g;
