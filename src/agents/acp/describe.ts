import { relative, resolve } from "node:path";
import type { ToolCallUpdate, ToolKind } from "@agentclientprotocol/sdk";
import { diffOf } from "../../tools/files/diff.ts";
import type { Call } from "../open-call.ts";
import type { Manners } from "./manners.ts";

const KINDS: Partial<Record<ToolKind, Call["kind"]>> = { read: "read", search: "read", think: "read", edit: "edit" };

/** Editors show text as Markdown, so agents fence their output. */
const FENCED = /^(`{3,})\w*\n(.*)\n\1\n?$/s;

/** How Gemini CLI tells of a background command. */
const MOVED =
  /^(\[current working directory |\[in ).*\[background\]|^(Background process started|Command moved to background)/;

/** A call in the port's terms. What cannot be checked is `other`, which no rule lets through unasked. */
export function describe(tool: ToolCallUpdate, workspace: string, manners: Manners): Call {
  const input = Object(tool.rawInput);
  const [id, title] = [tool.toolCallId, tool.title || tool.name || "A tool"];
  if (tool.kind === "execute") {
    const command = commandOf(tool) ?? (manners.titleIsCommand ? title : undefined);
    if (command === undefined) return { id, kind: "other", title, command: title };
    const folder = resolve(workspace, String(input.cwd ?? input.workdir ?? input.directory ?? ""));
    return {
      id,
      kind: "command",
      title: folder === workspace ? command : `cd ${quote(folder)} && ${command}`,
      command,
    };
  }
  const diffs = (tool.content ?? []).filter((part) => part.type === "diff");
  const paths = [...new Set([...(tool.locations ?? []), ...diffs].map(({ path }) => resolve(workspace, path)))];
  const diff = diffs.map((part) => diffOf(nameOf(part.path, workspace), part.oldText ?? undefined, part.newText));
  const kind = KINDS[tool.kind ?? "other"] ?? "other";
  return {
    id,
    title,
    kind: kind === "edit" && paths.length === 0 ? "other" : kind,
    paths,
    diff: diff.join("") || undefined,
  };
}

export function commandOf(tool: ToolCallUpdate): string | undefined {
  const { command } = Object(tool.rawInput);
  if (Array.isArray(command)) return command.map((word) => quote(String(word))).join(" ");
  return typeof command === "string" ? command : undefined;
}

export function textOf({ content, _meta }: ToolCallUpdate): string {
  // After the output, Posy adds a label for editors.
  return (content ?? [])
    .slice(0, _meta?.posy ? 1 : undefined)
    .flatMap((part) => (part.type === "content" && part.content.type === "text" ? [part.content.text] : []))
    .map((text) => FENCED.exec(text)?.[2] ?? text)
    .join("\n");
}

/** The protocol has no word for it, so each agent has its own. */
export function isBackground(tool: ToolCallUpdate): boolean {
  const input = Object(tool.rawInput);
  const movedThere = Object(tool._meta?.claudeCode).toolResponse?.backgroundTaskId || MOVED.test(textOf(tool));
  return Boolean(input.background || input.is_background || input.run_in_background || movedThere);
}

function nameOf(path: string, workspace: string): string {
  return relative(workspace, resolve(workspace, path));
}

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
