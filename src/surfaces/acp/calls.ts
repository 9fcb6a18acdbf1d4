import { resolve } from "node:path";
import type { ToolCall, ToolCallContent, ToolCallStatus, ToolKind } from "@agentclientprotocol/sdk";
import { parsePatch, type StructuredPatch } from "diff";
import { MAIN } from "../../protocol/ids.ts";
import type { RoomState } from "../../state/room-state.ts";
import { outputOf } from "../../views/call.ts";
import type { CallItem } from "../../views/transcript.ts";
import { reasonOf, VIEW_WORDS } from "../../views/words.ts";
import { printable, spelledOut } from "../printable.ts";
import { fenced, literal } from "./markdown.ts";

const KINDS = new Map<string, ToolKind>([
  ["bash", "execute"],
  ["read", "read"],
  ["job_output", "read"],
  ["search", "search"],
  ["edit", "edit"],
  ["write", "edit"],
  ["subagent", "think"],
]);

const STATUSES: Record<CallItem["state"], ToolCallStatus> = {
  approval: "pending",
  running: "in_progress",
  backgrounded: "in_progress",
  done: "completed",
  failed: "failed",
  "not-started": "failed",
  denied: "failed",
  interrupted: "failed",
};

/** A call as an editor first shows it. */
export function describeCall(item: CallItem, state: RoomState): ToolCall {
  const { tool, args } = state.calls.get(item.step)?.toolCall ?? {};
  const kind = KINDS.get(tool ?? "") ?? "other";
  const hasPlace = typeof args?.path === "string" && kind !== "other";
  const line = Number.isSafeInteger(args?.offset) && Number(args?.offset) > 0 ? Number(args?.offset) : undefined;
  return {
    title: (item.executor === MAIN ? "" : `${item.executor}: `) + spelledOut(item.title),
    name: tool,
    kind,
    // An edit's text is in its diff already.
    rawInput: kind === "edit" ? undefined : args,
    locations: hasPlace ? [{ path: resolve(workspaceOf(item, state), String(args.path)), line }] : undefined,
    ...progressOf(item, state),
  };
}

/** What changes while a call lives. `_meta.posy` tells apart what the protocol's four statuses cannot. */
export function progressOf(item: CallItem, state: RoomState): Omit<ToolCall, "title"> {
  const { step, executor, consent, progress } = item;
  const { language } = state.settings;
  const words = VIEW_WORDS[language];
  const diff = item.state === "approval" ? consent?.preview : item.diff;
  const output = printable(outputOf(item));
  const label =
    item.state === "approval"
      ? consent && (language === "en" ? `It ${consent.reason}.` : reasonOf(consent, language))
      : item.state === "running"
        ? progress !== undefined && `${Math.floor(progress * 100)}%`
        : item.state !== "done" && item.state !== "failed" && words.outcome[item.state];
  return {
    toolCallId: step,
    status: STATUSES[item.state],
    content: [
      ...(diff ? changesIn(diff, workspaceOf(item, state)) : output === "" ? [] : [markdown(fenced(output))]),
      ...(label ? [markdown(literal(spelledOut(label)))] : []),
    ],
    _meta: { posy: { executor, state: item.state, progress } },
  };
}

function workspaceOf({ executor }: CallItem, state: RoomState): string {
  return state.executors.get(executor)?.workspace ?? state.opening?.workspace ?? "/";
}

function markdown(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text } };
}

/** One entry a hunk, so that a small edit of a large file stays small. A diff that was cut short is shown as text. */
function changesIn(diff: string, workspace: string): ToolCallContent[] {
  const changes = patchesIn(diff).flatMap(({ oldFileName, newFileName, hunks }) =>
    hunks.map(({ lines }): ToolCallContent => {
      const path = resolve(workspace, (newFileName === "/dev/null" ? oldFileName : newFileName) ?? "");
      const oldText = oldFileName === "/dev/null" ? null : sideOf(lines, "-");
      return { type: "diff", path, oldText, newText: sideOf(lines, "+") };
    }),
  );
  return changes.length > 0 ? changes : [markdown(fenced(diff, "diff"))];
}

function patchesIn(diff: string): StructuredPatch[] {
  try {
    return parsePatch(diff).filter(({ newFileName }) => newFileName !== undefined);
  } catch {
    return [];
  }
}

function sideOf(lines: string[], mark: "-" | "+"): string {
  return lines
    .map((line, index) => {
      if (line[0] !== mark && line[0] !== " ") return "";
      return line.slice(1) + (lines[index + 1]?.startsWith("\\") ? "" : "\n");
    })
    .join("");
}
