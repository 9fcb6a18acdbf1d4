import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { LIMITS } from "../../protocol/limits.ts";

export interface Attachment {
  name: string;
  /** In base64. The room checks its format and size. */
  data: string;
}

/** The image file that the text names, written as terminals write a dropped file: bare, quoted, escaped or as a URL. */
export function imageAt(text: string, workspace: string): Attachment | "too-large" | undefined {
  if (!/^.{1,2000}\.(png|jpe?g|gif|webp)['"]?$/i.test(text)) return undefined;
  try {
    const written = /^(['"])(.*)\1$/.exec(text)?.[2] ?? text.replace(/\\(.)/g, "$1");
    const local = written.startsWith("file://") ? decodeURIComponent(new URL(written).pathname) : written;
    const path = resolve(workspace, local.replace(/^~(?=\/)/, homedir));
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    if (stats.size > LIMITS.imageBytes) return "too-large";
    return { name: basename(path).slice(-LIMITS.idCharacters).toWellFormed(), data: readFileSync(path, "base64") };
  } catch {
    // It names no file that can be read, so it is only text.
    return undefined;
  }
}
