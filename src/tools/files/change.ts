import { setImmediate as breathe } from "node:timers/promises";
import { type CallTraits, type Consent, REDACTED_KEY, type ToolResult } from "../../protocol/tool.ts";
import { type Bounds, isPrivate } from "./bounds.ts";
import { locate, type Place, realPath } from "./place.ts";
import { statOf } from "./regular.ts";
import type { Sightings } from "./sightings.ts";
import { asStored, loadForChange, MAX_FILE_BYTES, save, type TextFile } from "./text-file.ts";
import type { Versions } from "./versions.ts";

/** Git runs hooks from these too, and some on commands that only read. */
const GITS_OWN = /(^|\/)\.(git|husky|githooks)(\/|$)/i;
const PROJECT_SETTINGS = /(^|\/)(\.posy\/|\.mcp\.json$)/i;
/** In Posy's home, these may be links into a workspace of dotfiles. */
const USER_SETTINGS = ["settings.json", "trust.json", "keys.json"];

/** What a room's file tools share. */
export interface Files {
  bounds: Bounds;
  sightings: Sightings;
  /** Without it, edits cannot be undone. */
  versions?: Versions;
}

/** What `write` and `edit` differ in. */
export interface Change {
  verb: "Write" | "Edit";
  path: string;
  /** `old` is undefined when there is no such file. `report` is for the model. */
  apply(old: string | undefined, shown: string): Promise<{ text: string; report: string }>;
}

interface Plan {
  old: TextFile | undefined;
  text: string;
  report: string;
  diff: string;
}

export async function inspectChange(
  change: Change,
  workspace: string,
  { bounds, sightings }: Files,
): Promise<CallTraits> {
  const place = await locate(change.path, workspace);
  const consent = await consentToChange(change, place, workspace, bounds);
  const mayRead = place.inside && !(await isPrivate(place.real, workspace, bounds));
  // Without leave, even "that text is not in the file" would tell the model something about a file outside.
  const preview = await plan(change, place, sightings).then(
    ({ diff }) => diff,
    (error) => (mayRead ? Promise.reject(error) : undefined),
  );
  return {
    title: `${change.verb} ${place.shown}`,
    changes: true,
    interrupt: "block",
    consent: { ...consent, preview },
  };
}

/** Changes take turns, so that of two executors' edits to one file neither is lost. */
let lastChange: Promise<unknown> = Promise.resolve();

export function inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
  const result = lastChange.then(change);
  lastChange = result.catch(() => {});
  return result;
}

export function runChange(change: Change, workspace: string, { sightings, versions }: Files): Promise<ToolResult> {
  return inTurn(async () => {
    // Planned afresh: the file may have changed while the user was asked.
    const place = await locate(change.path, workspace);
    const { old, text, report, diff } = await plan(change, place, sightings);
    if (text === old?.text)
      return { text: `${place.shown} already reads so, and keeps its own line ends. Nothing was changed.` };
    await breathe();
    const bytes = Buffer.from(asStored(text, old));
    const edit = await versions?.record(place.real, old?.bytes, bytes);
    await save(place, bytes, old);
    if (!sightings.hasChanged(place.real, old?.stats)) sightings.note(place.real, await statOf(place));
    return { text: report, diff, edit };
  });
}

export async function consentToChange(
  { path }: Pick<Change, "path">,
  { real, inside, shown }: Place,
  workspace: string,
  bounds: Bounds,
): Promise<Consent> {
  if (!inside)
    return {
      kind: "outside",
      reason: `changes ${real}, outside the workspace`,
      reasonInChinese: `要改工作区之外的 ${real}`,
      grants: [`Edit ${real}`],
    };
  const everyTime = (reason: string, reasonInChinese: string): Consent => ({
    kind: "command",
    reason,
    reasonInChinese,
    grants: [],
  });
  if ([shown, path].some((name) => GITS_OWN.test(name)))
    return everyTime(
      "changes git's own files, which can make git run any program",
      "要改 git 自己的文件，这能让 git 运行任意程序",
    );
  const { home } = bounds;
  const settings = home === undefined ? [] : await Promise.all(USER_SETTINGS.map((name) => realPath(name, home)));
  if (PROJECT_SETTINGS.test(shown) || settings.includes(real))
    return everyTime("changes Posy's own settings", "要改 Posy 自己的设置");
  if (await isPrivate(real, workspace, bounds))
    return everyTime(`changes ${real}, which is private`, `要改私密的 ${real}`);
  return {
    kind: "edit",
    reason: `changes ${shown}`,
    reasonInChinese: `要改 ${shown}`,
    grants: ["Edit files in the workspace"],
  };
}

async function plan(change: Change, place: Place, sightings: Sightings): Promise<Plan> {
  if (change.path.endsWith("/")) throw new Error(`${change.path} names a folder, not a file.`);
  const old = await loadForChange(place);
  if (change.verb === "Write" && sightings.hasChanged(place.real, old?.stats))
    throw new Error(
      `${place.shown} has changed since it was read, and that would be lost. Read it again, or use edit.`,
    );
  const { text, report } = await change.apply(old?.text, place.shown);
  // Each pass over a large file takes milliseconds, and remarks are heard between them.
  await breathe();
  if (text.includes(REDACTED_KEY) && !old?.text.includes(REDACTED_KEY)) {
    throw new Error(
      `The text holds "${REDACTED_KEY}", which only stands in for a secret and would replace it. ` +
        "Use edit on the parts around it.",
    );
  }
  if (!text.isWellFormed()) throw new Error("The text holds half of a surrogate pair, which UTF-8 cannot store.");
  if (Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw new Error(`The file would be over ${MAX_FILE_BYTES / 2 ** 20} MB.`);
  await breathe();
  const { diffOf } = await import("./diff.ts");
  return { old, text, report, diff: diffOf(place.shown, old?.text, text) };
}
