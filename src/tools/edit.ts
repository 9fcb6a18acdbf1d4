import * as z from "zod/mini";
import { REDACTED_KEY, type Tool } from "../protocol/tool.ts";
import { defineTool, described, filled } from "./define.ts";
import { type Change, type Files, inspectChange, runChange } from "./files/change.ts";
import { inheritLineEnds, occurrences, type Span } from "./files/line-ends.ts";
import { MAX_FILE_BYTES } from "./files/text-file.ts";

const MAX_OCCURRENCES = 10_000;

interface Replacement {
  path: string;
  old_text: string;
  new_text: string;
  all?: boolean | undefined;
}

export function createEdit(files: Files): Tool {
  return defineTool({
    name: "edit",
    description: "Replace exact text in a file. old_text must occur once, unless all is set.",
    parameters: {
      path: filled(),
      old_text: z.string().check(z.refine((text) => text !== "", "must not be empty; to create a file, use write")),
      new_text: z.string(),
      all: z.optional(described(z.boolean(), "replace every occurrence")),
    },
    inspect: (replacement, workspace) => inspectChange(editing(replacement), workspace, files),
    run: (replacement, { workspace }) => runChange(editing(replacement), workspace, files),
  });
}

function editing(replacement: Replacement): Change {
  return {
    verb: "Edit",
    path: replacement.path,
    async apply(old, shown): ReturnType<Change["apply"]> {
      if (old === undefined) throw new Error(`${shown} does not exist. To create it, use write.`);
      const spans = await spansToReplace(old, replacement, shown);
      let text = "";
      let copied = 0;
      for (const { start, end, lineEnd } of spans) {
        text +=
          old.slice(copied, start) + (await inheritLineEnds(old.slice(start, end), replacement.new_text, lineEnd));
        copied = end;
        if (text.length > MAX_FILE_BYTES) break; // it will be refused for its size
      }
      const report = `Edited ${shown}${spans.length > 1 ? ` in ${spans.length} places` : ""}.`;
      return { text: text + old.slice(copied), report };
    },
  };
}

async function spansToReplace(text: string, { old_text, all }: Replacement, shown: string): Promise<Span[]> {
  const spans: Span[] = [];
  for await (const span of occurrences(text, old_text)) {
    const previous = spans.at(-1);
    if (previous && !all) {
      const lines = [previous, span].map(({ start }) => text.slice(0, start).split("\n").length);
      throw new Error(
        `old_text occurs more than once in ${shown}, first at lines ${lines.join(" and ")}. ` +
          "Include more of the text around it, or set all.",
      );
    }
    if (!previous || span.start >= previous.end) spans.push(span);
    if (spans.length > MAX_OCCURRENCES)
      throw new Error(`old_text occurs over ${MAX_OCCURRENCES} times. Use a command.`);
  }
  if (spans.length === 0) throw new Error(`old_text is not in ${shown}. ${adviceOnMiss(text, old_text)}`);
  return spans;
}

function adviceOnMiss(text: string, wanted: string): string {
  if (wanted.includes(REDACTED_KEY))
    return `"${REDACTED_KEY}" only stands in for a secret, so match the text beside it.`;
  const squeezed = (part: string): string => part.normalize().replace(/\s+/g, "");
  if (squeezed(wanted) !== "" && squeezed(text).includes(squeezed(wanted))) {
    return "It is there with other white space or Unicode composition. Read the file and copy the text exactly.";
  }
  return "Read the file again and copy the text exactly.";
}
