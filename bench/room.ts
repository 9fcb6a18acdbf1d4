// What a long room and a flood of output cost, through `posy rpc` and in process: npm run build && npx tsx bench/room.ts
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "simple-statistics";
import { openRoom } from "../src/app/open-room.ts";
import type { Model } from "../src/protocol/model.ts";
import type { Tool } from "../src/protocol/tool.ts";
import { NO_USAGE } from "../src/state/usage.ts";
import { createTriage } from "../src/triage/index.ts";
import { startModelServer } from "../test/support/model-server.ts";
import { now, PosyRpc } from "./support/posy.ts";

const STEPS = 10_000;
const GIGABYTE = 2 ** 30;
const RUNS = 5;

const root = mkdtempSync(join(tmpdir(), "posy-bench-"));
const [home, workspace] = [join(root, "home"), join(root, "work")];
mkdirSync(workspace);

/** The time between one model request and the next, which holds a request and a call, journal writes included. */
async function fillRoom(): Promise<number[]> {
  const asked: number[] = [];
  const executor: Model = {
    name: "scripted",
    contextWindow: Number.MAX_SAFE_INTEGER,
    async complete() {
      asked.push(performance.now());
      const call = {
        type: "call",
        id: `c${asked.length}`,
        tool: "probe",
        args: { path: `src/${asked.length}.ts` },
      } as const;
      const parts = asked.length * 2 > STEPS ? [{ type: "text", text: "Done." } as const] : [call];
      return { ok: true, message: { role: "assistant", parts }, usage: NO_USAGE };
    },
  };
  const probe: Tool = {
    spec: { name: "probe", description: "", parameters: {} },
    inspect: async () => ({ title: "probe", changes: false }),
    run: async () => ({ text: "a line of output\n".repeat(60) }),
  };
  const options = { home, workspace, name: "long", env: {}, triage: createTriage() };
  const { room } = await openRoom({ ...options, models: { executor }, tools: [probe] });
  room.send({ type: "say", text: "work", as: { kind: "delegate" } });
  await room.leave();
  await room.close();
  return asked.slice(1).map((at, index) => (at - (asked[index] ?? 0)) / 2);
}

async function startRpc(room: string, url: string): Promise<PosyRpc> {
  const posy = new PosyRpc({
    flags: ["--room", room, "--base-url", url, "--model", "scripted", "--approve", "all"],
    cwd: workspace,
    env: { PATH: process.env.PATH, HOME: root, POSY_HOME: home },
  });
  await posy.event("ready");
  return posy;
}

function megabytesHeld(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

function megabytesIn(dir: string): number {
  const paths = readdirSync(dir, { recursive: true, encoding: "utf8" });
  return paths.reduce((sum, path) => sum + statSync(join(dir, path)).size, 0) / 2 ** 20;
}

const figures: Record<string, string> = {};
const costs = await fillRoom();
for (const step of [100, 1000, STEPS])
  figures[`a step near step ${step}`] = `${median(costs.slice(step / 2 - 50, step / 2)).toFixed(2)} ms`;

let command = "";
const model = await startModelServer(({ entries }) =>
  entries.length > 1 ? { text: "Done." } : { calls: [{ tool: "bash", args: { command } }] },
);
for (const room of ["empty", "long"]) {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const start = now();
    const posy = await startRpc(room, model.url());
    times.push((await posy.event("ready")).arrived - start);
    await posy.close();
  }
  figures[`launch to ready, the ${room} room`] = `${median(times).toFixed(0)} ms`;
}

command = `yes 'a line of a very long build log' | head -c ${GIGABYTE}`;
const flooded = await startRpc("flood", model.url());
flooded.send({ type: "say", text: "run the build" });
await flooded.event("call-started");
const held = [megabytesHeld(flooded.pid)];
const sampler = setInterval(() => held.push(megabytesHeld(flooded.pid)), 20);
await flooded.event("idle");
clearInterval(sampler);
await flooded.close();
const peakOf = (share: number): string => Math.max(...held.slice(0, Math.ceil(held.length * share))).toFixed(0);
figures["1 GB of output: memory before, at a quarter, at the end"] =
  `${peakOf(1e-9)}, ${peakOf(0.25)}, ${peakOf(1)} MB`;
figures["1 GB of output: the room on disk"] = `${megabytesIn(join(home, "rooms/flood")).toFixed(1)} MB`;

command = "yes 'a line of a very long build log'";
const stops: number[] = [];
for (let run = 0; run < RUNS; run++) {
  const posy = await startRpc(`stop-${run}`, model.url());
  posy.send({ type: "say", text: "run the build" });
  await posy.event("output");
  await sleep(1000);
  const start = posy.send({ type: "say", text: "stop" });
  stops.push((await posy.event("stopped")).arrived - start);
  await posy.close();
}
figures["a stop in that flood, median and worst"] = `${median(stops).toFixed(0)}, ${Math.max(...stops).toFixed(0)} ms`;

console.table(figures);
await model.close();
rmSync(root, { recursive: true });
