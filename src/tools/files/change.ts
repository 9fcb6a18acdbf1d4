import { type CallTraits, type Consent, REDACTED_KEY, type ToolResult } from "../../protocol/tool.ts";
import { type Bounds, isPrivate, locate, type Place } from "./place.ts";
import { asStored, loadForChange, MAX_FILE_BYTES, save, type TextFile } from "./text-file.ts";
import type { Versions } from "./versions.ts";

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

export async function inspectChange(change: Change, workspace: string, bounds: Bounds): Promise<CallTraits> {
  const place = await locate(change.path, workspace);
  const consent = await consentToChange(change, place, workspace, bounds);
  const mayRead = place.inside && !(await isPrivate(place.real, workspace, bounds));
  // Without leave, even "that text is not in the file" would tell the model something about a file outside.
  const preview = await plan(change, place).then(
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

export function runChange(change: Change, workspace: string, versions?: Versions): Promise<ToolResult> {
  return inTurn(async () => {
    // Planned afresh: the file may have changed while the user was asked.
    const place = await locate(change.path, workspace);
    const { old, text, report, diff } = await plan(change, place);
    if (text === old?.text) return { text: `${place.shown} already reads so. Nothing was changed.` };
    const edit = await versions?.record(place.real, old && asStored(old.text, old), asStored(text, old));
    await save(place, text, old);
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
  if ([shown, path].some((name) => /(^|\/)\.git(\/|$)/i.test(name))) {
    return {
      kind: "command",
      reason: "changes git's own files, which can make git run any program",
      reasonInChinese: "要改 git 自己的文件，这能让 git 运行任意程序",
      grants: [],
    };
  }
  if (/(^|\/)(\.posy\/|\.mcp\.json$)/i.test(shown) || (await isPrivate(real, workspace, bounds)))
    return {
      kind: "command",
      reason: "changes Posy's own settings",
      reasonInChinese: "要改 Posy 自己的设置",
      grants: [],
    };
  return {
    kind: "edit",
    reason: `changes ${shown}`,
    reasonInChinese: `要改 ${shown}`,
    grants: ["Edit files in the workspace"],
  };
}

async function plan(change: Change, place: Place): Promise<Plan> {
  if (change.path.endsWith("/")) throw new Error(`${change.path} names a folder, not a file.`);
  const old = await loadForChange(place);
  const { text, report } = await change.apply(old?.text, place.shown);
  if (text.includes(REDACTED_KEY) && !old?.text.includes(REDACTED_KEY)) {
    throw new Error(
      `The text holds "${REDACTED_KEY}", which only stands in for a secret and would replace it. ` +
        "Use edit on the parts around it.",
    );
  }
  if (!text.isWellFormed()) throw new Error("The text holds half of a surrogate pair, which UTF-8 cannot store.");
  if (Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw new Error(`The file would be over ${MAX_FILE_BYTES / 2 ** 20} MB.`);
  const { diffOf } = await import("./diff.ts");
  return { old, text, report, diff: diffOf(place.shown, old?.text, text) };
}
