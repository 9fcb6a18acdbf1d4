import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: { posy: "src/app/main.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20.20",
  external: ["@vscode/ripgrep"],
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
