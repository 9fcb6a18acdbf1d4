import * as z from "zod/mini";
import type { Tool } from "../protocol/tool.ts";
import { defineTool, filled } from "./define.ts";
import { type Change, type Files, inspectChange, runChange } from "./files/change.ts";
import { inheritLineEnds } from "./files/line-ends.ts";

export function createWrite(files: Files): Tool {
  return defineTool({
    name: "write",
    description: "Create a text file and its folders, or replace all of one. To change part of a file, use edit.",
    parameters: { path: filled(), content: z.string() },
    inspect: ({ path, content }, workspace) => inspectChange(writing(path, content), workspace, files),
    run: ({ path, content }, { workspace }) => runChange(writing(path, content), workspace, files),
  });
}

function writing(path: string, content: string): Change {
  return {
    verb: "Write",
    path,
    apply: async (old, shown) => ({
      text: await inheritLineEnds(old ?? "", content),
      report: `${old === undefined ? "Created" : "Replaced"} ${shown}.`,
    }),
  };
}
