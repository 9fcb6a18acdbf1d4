import { execFile } from "node:child_process";
import { readFile, rm } from "node:fs/promises";
import { messageOf } from "../../protocol/errors.ts";
import type { UndoneFile } from "../../protocol/ports.ts";
import type { FileEdit } from "../../protocol/tool.ts";
import { inTurn } from "./change.ts";
import { locate, type Place } from "./place.ts";
import { statOf } from "./regular.ts";
import { asStored, loadForChange, MAX_FILE_BYTES, save } from "./text-file.ts";
import type { Versions } from "./versions.ts";

/** Each file's edits are taken back as a whole or not at all. */
export function undoEdits(versions: Versions, workspace: string, edits: FileEdit[]): Promise<UndoneFile[]> {
  return inTurn(async () => {
    const files: UndoneFile[] = [];
    for (const [real, own] of byFile(edits)) {
      let path = real;
      try {
        const place = await locate(real, workspace);
        if (place.real !== real) throw new Error("it has since become a link to another file.");
        path = place.shown;
        files.push({ path, ...(await undoFile(versions, place, own)) });
      } catch (error) {
        files.push({ path, result: "failed", detail: messageOf(error) });
      }
    }
    return files;
  });
}

/** How each edited file now differs from what it was before its first edit. */
export async function diffSinceEdits(versions: Versions, workspace: string, edits: FileEdit[]): Promise<string> {
  const { diffOf } = await import("./diff.ts");
  let diff = "";
  for (const [real, [first]] of byFile(edits)) {
    const place = await locate(real, workspace);
    const stats = await statOf(place);
    if (stats && stats.size > MAX_FILE_BYTES) throw new Error(`${place.shown} has grown too large to compare.`);
    const before = await textAt(versions, first?.before).catch((error: Error) => error);
    const now = stats?.isFile() ? await readFile(place.real, "utf8") : undefined;
    if (before instanceof Error) diff += `${place.shown} cannot be compared: ${before.message}\n`;
    else if (before !== now) diff += diffOf(place.shown, before, now ?? "");
  }
  return diff;
}

async function undoFile(versions: Versions, place: Place, edits: FileEdit[]): Promise<Omit<UndoneFile, "path">> {
  const first = edits[0]?.before;
  const original = await textAt(versions, first);
  const file = await loadForChange(place);
  const found = file && asStored(file.text, file);

  let text = found;
  for (const edit of found === original ? [] : edits.toReversed()) {
    const [before, after] = [await textAt(versions, edit.before), await versions.read(edit.after)];
    if (text === after) text = before;
    else {
      const [base, theirs] = [versions.pathOf(edit.after), edit.before && versions.pathOf(edit.before)];
      if (text !== undefined) text = theirs && (await versions.lend(text, (ours) => merge(ours, base, theirs)));
      if (text === undefined) return { result: "clash", detail: first && versions.pathOf(first) };
    }
  }

  if (text === undefined) await rm(place.real, { force: true });
  else if (text !== found) await save(place, text, file);
  return { result: text === undefined ? "removed" : text === original ? "restored" : "merged" };
}

/** The file `ours` with the change from `base` to `theirs`. Undefined if the two changes touch, or there is no git to tell. */
function merge(ours: string, base: string, theirs: string): Promise<string | undefined> {
  const options = { cwd: "/", env: { PATH: process.env.PATH }, maxBuffer: MAX_FILE_BYTES };
  return new Promise((resolve) => {
    execFile("git", ["merge-file", "--stdout", ours, base, theirs], options, (error, text) =>
      resolve(error ? undefined : text),
    );
  });
}

async function textAt(versions: Versions, version: string | undefined): Promise<string | undefined> {
  return version && versions.read(version);
}

function byFile(edits: FileEdit[]): Map<string, FileEdit[]> {
  const files = new Map(edits.map(({ path }): [string, FileEdit[]] => [path, []]));
  for (const edit of edits) files.get(edit.path)?.push(edit);
  return files;
}
