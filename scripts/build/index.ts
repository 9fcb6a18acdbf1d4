import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { build } from "esbuild";
import { buildDeclarations, LIBRARY_ENTRIES } from "./library.ts";
import { shortcuts } from "./shortcuts.ts";

await rm("dist", { recursive: true, force: true });
const declaring = buildDeclarations();
await build({
  entryPoints: { posy: "src/app/main.ts", ...LIBRARY_ENTRIES },
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  // Node prints the whole line that threw.
  lineLimit: 160,
  format: "esm",
  platform: "node",
  target: "node20.20",
  external: ["@vscode/ripgrep"],
  plugins: [shortcuts],
  // Some bundled dependencies are CommonJS and require Node's own modules.
  banner: { js: 'import{createRequire as posyRequire}from"node:module";const require=posyRequire(import.meta.url);' },
  logLevel: "warning",
});

// A surface with a `page/main.tsx` has a part that runs in a browser.
const pageOf = (surface: string): string => `src/surfaces/${surface}/page/main.tsx`;
const surfaces = (await readdir("src/surfaces")).filter((surface) => existsSync(pageOf(surface)));
await build({
  entryPoints: surfaces.map((surface) => ({ in: pageOf(surface), out: surface })),
  outdir: "dist/pages",
  bundle: true,
  minify: true,
  format: "iife",
  logLevel: "warning",
});
await declaring;
