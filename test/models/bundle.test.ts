import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { APIS } from "../support/model-server.ts";
import { serverFor } from "./served.ts";

test("everything that loads late also loads from a bundle, and lets the process end", async () => {
  const outdir = mkdtempSync(join(tmpdir(), "posy-bundle-"));
  onTestFinished(() => rmSync(outdir, { recursive: true }));
  await build({
    entryPoints: [fileURLToPath(new URL("bundled.ts", import.meta.url))],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    banner: { js: 'import{createRequire as posyRequire}from"node:module";const require=posyRequire(import.meta.url);' },
  });
  const server = await serverFor(() => ({ text: "Hi" }));
  const urls = JSON.stringify(Object.fromEntries(APIS.map((api) => [api, server.url(api)])));
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [join(outdir, "bundled.mjs"), urls], {
    env: {},
  });
  expect(stderr).toBe("");
  expect(stdout).toMatch(/^(answered\n){3}(function\n){2}Unknown model.*deepseek\/deepseek-flash/);
});
