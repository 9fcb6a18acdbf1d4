import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { FileEdit } from "../../protocol/tool.ts";

/** As a string, or in UTF-8. */
type Text = string | Buffer;

/** The texts that edited files have had, each stored under its hash, for `/undo`. */
export class Versions {
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  async record(path: string, before: Text | undefined, after: Text): Promise<FileEdit> {
    await mkdir(this.#dir, { recursive: true, mode: 0o700 });
    return { path, before: before === undefined ? undefined : await this.keep(before), after: await this.keep(after) };
  }

  async keep(text: Text): Promise<string> {
    const version = versionOf(text);
    await writeFile(this.pathOf(version), text, { mode: 0o600 });
    return version;
  }

  async read(version: string): Promise<string> {
    const text = await readFile(this.pathOf(version), "utf8").catch(() => undefined);
    if (text === undefined || versionOf(text) !== version) throw new Error("its stored copy is gone or damaged.");
    return text;
  }

  pathOf(version: string): string {
    return join(this.#dir, version);
  }
}

function versionOf(text: Text): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
