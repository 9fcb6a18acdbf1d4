// An MCP server for tests, on the protocol's own library. Run as a program, it serves stdio.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const say = (text) => ({ content: [{ type: "text", text }] });

export function makeServer(dir) {
  const server = new McpServer({ name: "orchard", version: "1" });
  const tool = (name, shape, run) => server.registerTool(name, { inputSchema: z.object(shape) }, run);
  tool("echo", { text: z.string() }, ({ text }) => say(`echo: ${text}`));
  tool("env", { name: z.string() }, ({ name }) => say(`${name}=${process.env[name]}`));
  tool(`tree.${"very_".repeat(15)}tall`, {}, () => ({ ...say("no such tree"), isError: true }));
  tool("flood", {}, () => say(`first\n${"line\n".repeat(200_000)}last`));
  tool("picture", {}, () => ({ content: [{ type: "image", mimeType: "image/png", data: btoa("pixels") }] }));
  tool("crash", {}, () => process.stderr.write("out of apples\n", () => process.exit(1)) && sleep(60_000));
  tool("grow", {}, () => tool("grown", {}, () => say("new")) && say("grew"));
  /** Reports that much progress, and ends once the file `end` exists. */
  tool("slow", { done: z.number() }, async ({ done }, { mcpReq }) => {
    mcpReq.signal.addEventListener("abort", () => writeFileSync(join(dir, "cancelled"), ""));
    const params = { progressToken: mcpReq._meta.progressToken, progress: done, total: 100, message: "picking" };
    await mcpReq.notify({ method: "notifications/progress", params });
    while (!existsSync(join(dir, "end")) && !mcpReq.signal.aborted) await sleep(10);
    return say("picked them all");
  });
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const modes = process.argv.slice(2);
  const pids = [process.pid];
  if (modes.includes("stubborn")) {
    process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
    pids.push(spawn("sleep", ["120"], { detached: true, stdio: "ignore" }).pid);
  }
  appendFileSync("pids", `${pids.join("\n")}\n`);
  if (modes.includes("chatty")) console.log("Listening!");
  while (modes.includes("late") && !existsSync("go")) await sleep(10);
  serveStdio(() => makeServer(process.cwd()), modes.includes("modern") ? { legacy: "reject" } : {});
}
