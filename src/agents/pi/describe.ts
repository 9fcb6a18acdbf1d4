import { homedir } from "node:os";
import { resolve } from "node:path";
import { headline } from "../../protocol/text.ts";
import { diffOf } from "../../tools/files/diff.ts";
import type { Call } from "../open-call.ts";
import type { PiCall } from "./wire.ts";

const READERS = ["read", "grep", "find", "ls"];

/** A call of one of Pi's own tools in the port's terms. An extension's tool is `other`. */
export function describe({ toolCallId: id, toolName: tool, args }: PiCall, workspace: string): Call {
  const { command, path = ".", pattern, content, edits } = args;
  if (tool === "bash" && typeof command === "string") return { id, kind: "command", title: command, command };
  const name = String(path);
  // As Pi reads a path, so that the rules judge the file that it will touch.
  const paths = [
    resolve(
      workspace,
      name
        .replace(/^@/, "")
        .replace(/^~(?=\/|$)/, homedir())
        .replace(/^file:\/\//, ""),
    ),
  ];
  const title = [tool, pattern, name].filter(Boolean).join(" ");
  if (READERS.includes(tool)) return { id, kind: "read", title, paths };
  if (tool === "write") return { id, kind: "edit", title, paths, diff: diffOf(name, undefined, String(content)) };
  if (tool === "edit" && Array.isArray(edits)) {
    const diff = edits.map(({ oldText, newText }) => diffOf(name, `${oldText}\n`, `${newText}\n`)).join("");
    return { id, kind: "edit", title, paths, diff };
  }
  return { id, kind: "other", title: headline(`${tool} ${JSON.stringify(args)}`, 400) };
}
