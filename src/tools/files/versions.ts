import { subtle } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { FileEdit } from "../../protocol/tool.ts";
import { type FolderLimits, Quota } from "../output/quota.ts";

const FOLDER_LIMITS = { bytes: 256 * 2 ** 20, files: 10_000 };

/** The texts that edited files have had, each stored under its hash, for `/undo`. The oldest go when the folder is full. */
export class Versions {
  readonly #dir: string;
  readonly #limits: FolderLimits;
  #quota: Quota | undefined;

  constructor(dir: string, limits = FOLDER_LIMITS) {
    this.#dir = dir;
    this.#limits = limits;
  }

  async record(path: string, before: Buffer | undefined, after: Buffer): Promise<FileEdit> {
    await mkdir(this.#dir, { recursive: true, mode: 0o700 });
    return { path, before: before && (await this.#keep(before)), after: await this.#keep(after) };
  }

  /** Stores a text for as long as `use` takes. It pushes out none, since an undo under way may need the oldest. */
  async lend<Result>(text: string, use: (path: string) => Promise<Result>): Promise<Result> {
    const path = join(this.#dir, "lent");
    await writeFile(path, text, { mode: 0o600 });
    return use(path).finally(() => rm(path, { force: true }));
  }

  async read(version: string): Promise<string> {
    const bytes = await readFile(this.pathOf(version)).catch(() => undefined);
    if (!bytes) {
      const { bytes: most, files } = this.#limits;
      throw new Error(
        `its earlier text is no longer stored. A room keeps only the latest ${most / 2 ** 20} MiB or ${files.toLocaleString("en")} versions of files.`,
      );
    }
    if ((await versionOf(bytes)) !== version) throw new Error("its stored copy is damaged.");
    return bytes.toString();
  }

  pathOf(version: string): string {
    return join(this.#dir, version);
  }

  async #keep(bytes: Buffer): Promise<string> {
    const version = await versionOf(bytes);
    await writeFile(this.pathOf(version), bytes, { mode: 0o600 });
    this.#quota ??= new Quota(this.#dir, this.#limits);
    await this.#quota.admit(this.pathOf(version), bytes.length);
    return version;
  }
}

/** Hashes off the main thread, which a large file would hold up. */
async function versionOf(bytes: Buffer): Promise<string> {
  return Buffer.from(await subtle.digest("SHA-256", bytes as Buffer<ArrayBuffer>)).toString("hex", 0, 16);
}
