import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/client";
import { headline, neutralise } from "../protocol/text.ts";
import type { CallContext, CallTraits, Tool, ToolResult } from "../protocol/tool.ts";
import { startOf } from "../tools/output/clean.ts";
import type { OutputStore } from "../tools/output/store.ts";
import { throttle } from "../tools/output/throttle.ts";
import type { Server } from "./server.ts";

/** What every provider takes. */
const MAX_NAME = 64;
const MAX_DESCRIPTION = 2000;
const REPORT_EVERY_MS = 50;

/** One of a server's tools, as an executor's. */
export function toolOf(server: Server, listed: ListedTool, store: OutputStore): Tool {
  const { $schema, ...schema } = listed.inputSchema;
  const label = `${server.name}.${listed.name}`;
  return {
    spec: {
      name: wireName(server.name, listed.name),
      description: neutralise(startOf(listed.description ?? listed.title ?? listed.name, MAX_DESCRIPTION)),
      parameters: { properties: {}, ...schema },
    },

    async inspect(args): Promise<CallTraits> {
      const given = JSON.stringify(checked(args));
      const { readOnlyHint, destructiveHint } = listed.annotations ?? {};
      const allowed = server.config.allow?.some((name) => name === "*" || name === listed.name);
      return {
        title: given === "{}" ? label : `${label} ${given}`,
        changes: !readOnlyHint,
        interrupt: "cancel",
        // A server's own word that a tool is harmless gives no leave: even reading sends the arguments away.
        consent: allowed
          ? undefined
          : {
              kind: "command",
              reason: `calls the MCP server ${server.name}`,
              reasonInChinese: `要调用 MCP 服务器 ${server.name}`,
              grants: [`MCP ${label}`],
            },
        deeds: destructiveHint && !readOnlyHint ? ["delete"] : undefined,
      };
    },

    async run(args, context): Promise<ToolResult> {
      const { signal } = context;
      let report = (): void => {};
      const reports = throttle(() => report(), REPORT_EVERY_MS);
      const calling = server.call(listed.name, checked(args), {
        signal,
        onprogress({ progress, total, message }): void {
          report = (): void => {
            context.progress(total ? Math.min(Math.max(progress / total, 0), 1) : undefined);
            if (message) context.output(headline(message, 1000));
          };
          reports.poke();
        },
      });
      // A server that is still starting, or that ignores the cancellation, must not hold up a stop.
      const cancelled = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
      const result = await Promise.race([cancelled, calling]).finally(() => reports.finish());
      if (!result) return { text: "The server was told to cancel the call.", interrupted: true };
      return { text: await textOf(result, store, context), ...(result.isError && { failed: true }) };
    },
  };
}

function wireName(server: string, tool: string): string {
  const name = `mcp__${server}__${tool}`;
  const plain = name.replace(/[^\w-]/g, "_");
  if (plain === name && name.length <= MAX_NAME && !server.includes("__")) return name;
  const tag = createHash("sha256").update(`${server}\0${tool}`).digest("hex").slice(0, 6);
  return `${plain.slice(0, MAX_NAME - tag.length - 1)}_${tag}`;
}

function checked(args: unknown): Record<string, unknown> {
  if (typeof args !== "object" || Array.isArray(args)) throw new Error("Bad arguments. Give them as an object.");
  return { ...args };
}

/** Cut as a command's output is. What is not text goes into a file. */
async function textOf(result: CallToolResult, store: OutputStore, { step }: CallContext): Promise<string> {
  const capture = store.open(step);
  const saved = async (index: number, data: string, mimeType = "application/octet-stream"): Promise<string> => {
    const path = join(store.dir, `${step}-${index}.${/\/([a-z\d]+)/.exec(mimeType)?.[1] ?? "bin"}`);
    await writeFile(path, data, { encoding: "base64", mode: 0o600 });
    return `[${mimeType}, saved as ${path}]`;
  };
  try {
    const parts = await Promise.all(
      result.content.map((part, index) => {
        if (part.type === "text") return part.text;
        if (part.type === "resource_link") return `[${part.name}: ${part.uri}]`;
        if (part.type !== "resource") return saved(index, part.data, part.mimeType);
        const { resource } = part;
        return "text" in resource
          ? `[${resource.uri}]\n${resource.text}`
          : saved(index, resource.blob, resource.mimeType);
      }),
    );
    capture.add(Buffer.from(parts.join("\n") || (JSON.stringify(result.structuredContent) ?? "")));
  } finally {
    await store.close(step, capture);
  }
  return capture.summary() || "(no output)";
}
