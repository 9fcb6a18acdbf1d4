import { isUtf8 } from "node:buffer";
import { randomBytes } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { access, type FileHandle, mkdir, open, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../protocol/errors.ts";
import type { Place } from "./place.ts";
import { requireRegular, stampOf, statOf } from "./regular.ts";
import { inSlices } from "./slices.ts";

export const MAX_FILE_BYTES = 16 * 2 ** 20;
const BOM = "\uFEFF";

export interface TextFile {
  /** Without its byte-order mark. */
  text: string;
  bom: boolean;
  bytes: Buffer;
  stats: Stats;
}

/** Loads a file that is to be changed, or says why it could not be written back unharmed. Undefined if it is new. */
export async function loadForChange(place: Place): Promise<TextFile | undefined> {
  const stats = await statOf(place);
  if (!stats) return undefined;
  requireRegular(stats, place);
  const refusal = (reason: string): Error => new Error(`${place.shown} was not changed: ${reason}.`);
  if (stats.size > MAX_FILE_BYTES) throw refusal(`it is over ${MAX_FILE_BYTES / 2 ** 20} MB`);
  if (stats.nlink > 1) throw refusal("it has other hard links, which replacing it would break");
  // The mode counts on its own because root has access to everything.
  const writable = await access(place.real, constants.W_OK).then(
    () => (stats.mode & 0o222) !== 0,
    () => false,
  );
  if (!writable) throw refusal("it is read-only");
  const bytes = await readFile(place.real);
  if (!isUtf8(bytes) || bytes.includes(0)) throw refusal("it is not UTF-8 text, and writing it back would damage it");
  const text = await inSlices(bytes, (start, end) => bytes.toString("utf8", start, end));
  const bom = text.startsWith(BOM);
  return { text: bom ? text.slice(1) : text, bom, bytes, stats };
}

/** The text as the file would hold it: with the byte-order mark that it had. */
export function asStored(text: string, old: TextFile | undefined): string {
  return old?.bom && !text.startsWith(BOM) ? BOM + text : text;
}

/** Leaves the file wholly old or wholly new, whenever the process or the machine stops. */
export async function save(place: Place, stored: string | Buffer, old: TextFile | undefined): Promise<void> {
  const draft = join(dirname(place.real), `.posy-${randomBytes(6).toString("hex")}.tmp`);
  try {
    await mkdir(dirname(draft), { recursive: true });
    const handle = await open(draft, "wx", old ? 0o600 : 0o666);
    try {
      await handle.writeFile(stored);
      if (old) await copyOwnerAndMode(handle, old.stats);
      await handle.datasync();
    } finally {
      await handle.close();
    }
    if (stampOf(await statOf(place)) !== stampOf(old?.stats)) throw new Error("something else has just changed it");
    await rename(draft, place.real);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new Error(`${place.shown} was not changed: ${messageOf(error)}.`);
  }
}

async function copyOwnerAndMode(handle: FileHandle, { uid, gid, mode }: Stats): Promise<void> {
  const fresh = await handle.stat();
  if (fresh.uid !== uid || fresh.gid !== gid) {
    await handle.chown(uid, gid).catch(() => Promise.reject(new Error("its owner or group could not be kept")));
  }
  await handle.chmod(mode & 0o7777);
}
