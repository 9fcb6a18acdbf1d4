import { createHash } from "node:crypto";
import type { CallToolResult, Tool as ListedTool, Progress } from "@modelcontextprotocol/client";
import { headline, neutralise } from "../protocol/text.ts";
import type { CallContext, CallTraits, Tool, ToolResult } from "../protocol/tool.ts";
import { startOf } from "../tools/output/clean.ts";
import type { OutputStore } from "../tools/output/store.ts";
import { throttle } from "../tools/output/throttle.ts";
import type { RemoteServer } from "./remote.ts";

/** What every provider takes. */
const MAX_NAME = 64;
const MAX_DESCRIPTION = 2000;
const REPORT_EVERY_MS = 50;

/** One of a server's tools, as an executor's. */
export function toolOf(server: RemoteServer, listed: ListedTool, store: OutputStore): Tool {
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
        // It cannot be frozen, but it can go on as a job, so that no remark waits long behind it.
        detachable: true,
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
      const capture = store.open(context.step);
      let result: CallToolResult | undefined;
      try {
        result = await callUnlessCancelled(server, listed.name, checked(args), context);
        if (result) capture.add(Buffer.from(await textOf(result, store, context.step)));
      } finally {
        await store.close(context.step, capture);
      }
      if (!result) return { text: "The server was told to cancel the call.", interrupted: true };
      return { text: capture.summary() || "(no output)", ...(result.isError && { failed: true }) };
    },
  };
}

function callUnlessCancelled(
  server: RemoteServer,
  name: string,
  args: Record<string, unknown>,
  { signal, progress: showProgress, output }: CallContext,
): Promise<CallToolResult | undefined> {
  let latest: Progress = { progress: 0 };
  const reports = throttle(() => {
    const { progress, total, message } = latest;
    showProgress(total ? Math.min(Math.max(progress / total, 0), 1) : undefined);
    if (message) output(headline(message, 1000));
  }, REPORT_EVERY_MS);
  const onprogress = (report: Progress): void => {
    latest = report;
    reports.poke();
  };
  // A server that is still starting, or that ignores the cancellation, must not hold up a stop.
  const cancelled = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
  return Promise.race([cancelled, server.call(name, args, { signal, onprogress })]).finally(() => reports.finish());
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

/** What is not text goes into files of the store's. */
async function textOf(
  { content, structuredContent }: CallToolResult,
  store: OutputStore,
  step: string,
): Promise<string> {
  const saved = async (index: number, data: string, mimeType = "application/octet-stream"): Promise<string> => {
    const name = `${step}-${index}.${/\/([a-z\d]+)/.exec(mimeType)?.[1] ?? "bin"}`;
    const path = await store.save(name, Buffer.from(data, "base64"));
    return `[${mimeType}, saved as ${path}]`;
  };
  const parts = content.map((part, index) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `[${part.name}: ${part.uri}]`;
    if (part.type !== "resource") return saved(index, part.data, part.mimeType);
    const { resource } = part;
    return "text" in resource ? `[${resource.uri}]\n${resource.text}` : saved(index, resource.blob, resource.mimeType);
  });
  return (await Promise.all(parts)).join("\n") || (JSON.stringify(structuredContent) ?? "");
}
