import { rm } from "node:fs/promises";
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
