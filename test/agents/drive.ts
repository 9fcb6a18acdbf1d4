import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { onTestFinished } from "vitest";
import { type Launch, PRESETS } from "../../src/agents/presets.ts";
import { PATIENCE, type Patience } from "../../src/agents/session.ts";
import { startAgent } from "../../src/agents/start.ts";
import type { AgentCall, AgentContext, AgentReport } from "../../src/protocol/agent.ts";
import { type Subject, stage } from "./subjects.ts";

/** An adapter on its own, with the test in the place of the room. */
export async function drive(subject: Subject) {
  const room = await stage(subject);
  const life = new AbortController();
  onTestFinished(() => life.abort());
  const reports: AgentReport[] = [];
  const asked: AgentCall[] = [];
  const receipts: string[] = [];
  const context: AgentContext = {
    workspace: room.workspace,
    signal: life.signal,
    report: (report) => void reports.push(report),
    ask: async (call) => asked.push(call) > 0,
  };
  const launch: Launch = PRESETS[room.flags[1]] ?? {
    title: "it",
    protocol: "acp",
    command: ["/bin/sh", "-c", room.flags[1]],
  };
  return {
    ...room,
    context,
    asked,
    receipts,
    dismiss: () => life.abort(),
    reported: <Type extends AgentReport["type"]>(type: Type) =>
      reports.filter((report): report is Extract<AgentReport, { type: Type }> => report.type === type),
    begin: ({ resume, servers, ...patience }: Partial<Patience> & { resume?: string; servers?: McpServer[] } = {}) =>
      startAgent(launch, { ...context, resume }, { env: room.env, servers, patience: { ...PATIENCE, ...patience } }),
    message: (text: string) => ({
      text,
      read: () => void receipts.push(`read: ${text}`),
      unsure: () => void receipts.push(`unsure: ${text}`),
    }),
    /** What the stand-in agent has noted under this name. */
    kept(name: string) {
      const path = join(room.root, `${name}.json`);
      return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
    },
    agentPid: () => Number(readFileSync(join(room.root, "agent.pid"), "utf8")),
  };
}
