import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Reply } from "../support/model-server.ts";

export function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "posy-project-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [home, workspace] = [join(root, "home"), join(root, "work")];
  mkdirSync(workspace);
  return { root, home, workspace, env: { HOME: root } };
}

/** Writes files under a folder. An object is written as JSON. */
export function put(folder: string, files: Record<string, string | Buffer | object>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
}

export const read = (...path: string[]) => readFileSync(join(...path), "utf8");

export const call = (tool: string, args: object = {}): Reply => ({ calls: [{ tool, args }] });
