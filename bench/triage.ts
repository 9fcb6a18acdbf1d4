// How long triage takes to load and to read, and the memory that it holds: npx tsx bench/triage.ts
import { cpus } from "node:os";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import type { TriageCase } from "../src/protocol/verdict.ts";
import "../src/triage/embedded/index.ts";
import { percentile } from "../src/triage/eval/figures.ts";
import { createTriage } from "../src/triage/index.ts";
import { readFolder } from "../training/data.ts";

const PASTE_LENGTH = 50_000;
const cases = await readFolder("test");
const triage = createTriage();

await sleep(500);
const stalls = monitorEventLoopDelay({ resolution: 1 });
const before = process.memoryUsage.rss();
stalls.enable();
const began = performance.now();
await triage.load();
const loadMs = performance.now() - began;
await sleep(5);
stalls.disable();
const addedMb = (process.memoryUsage.rss() - before) / 2 ** 20;

/** Processor time leaves out waiting for a core, so it holds on a busy machine too. */
function time(some: TriageCase[]): Record<string, number> {
  const times = some.map(({ text, context }) => {
    const [start, used] = [performance.now(), process.cpuUsage()];
    triage.read(text, context);
    const { user, system } = process.cpuUsage(used);
    return { wall: performance.now() - start, cpu: (user + system) / 1000 };
  });
  const at = (clock: "wall" | "cpu", share: number): number => {
    const all = times.map((one) => one[clock]);
    return Number(percentile(all, share).toFixed(2));
  };
  return {
    remarks: times.length,
    "first ms": Number(times[0]?.wall.toFixed(2)),
    "median ms": at("wall", 0.5),
    "p99 ms": at("wall", 0.99),
    "median CPU ms": at("cpu", 0.5),
    "p99 CPU ms": at("cpu", 0.99),
  };
}

const pastes = cases
  .filter((_, index) => index % 5 === 0)
  .map((one, index) => {
    const log = `\n    at Object.handler (/srv/app/src/orders/checkout.ts:${index}:17) 请求超时`;
    return { ...one, text: one.text.padEnd(PASTE_LENGTH, log) };
  });
const stops = cases.map((one) => ({ ...one, text: "stop" }));

console.log(`${cpus()[0]?.model}, Node ${process.version}`);
console.log(
  `load ${loadMs.toFixed(0)} ms, longest stall ${(stalls.max / 1e6).toFixed(1)} ms, +${addedMb.toFixed(0)} MB`,
);
console.table({ "test split": time(cases), "50,000-character pastes": time(pastes), "a stop word": time(stops) });
