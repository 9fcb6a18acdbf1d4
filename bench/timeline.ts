// How a large room's timeline performs: `npm run build && npx tsx bench/timeline.ts [EVENTS]`. It needs Chromium.
// The room is played through the real core, with a scripted model and scripted tools.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { median, quantile } from "simple-statistics";
import { drawTerminalTimeline } from "../src/surfaces/timeline/terminal.ts";
import { timelineOf } from "../src/views/timeline/fold.ts";
import { launchBrowser, openPage } from "../test/support/browser.ts";
import { largeRoom, storeRoom } from "../test/timeline/rooms.ts";

const RUNS = 5;
const PAN_FRAMES = 120;
const journal = largeRoom(Number(process.argv[2] ?? 100_000));
const home = mkdtempSync(join(tmpdir(), "posy-bench-"));
storeRoom(home, "large", journal);
const rows: Record<string, string> = {};

async function time(name: string, work: () => unknown): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  rows[name] = `${median(times).toFixed(0)} ms`;
}

const timeline = timelineOf(journal);
rows.room = `${journal.length} events, ${timeline.spans.length} spans, ${timeline.remarks.length} remarks`;
await time("fold", () => timelineOf(journal));
await time("terminal drawing", () => drawTerminalTimeline(timeline, { width: 120, language: "en" }));
for (const name of ["large.json", "large.svg", "large.html"]) {
  const [file, task] = [join(home, name), `posy timeline --out ${name}`];
  const args = ["dist/posy.js", "timeline", "large", "--out", file];
  await time(task, () => execFileSync(process.execPath, args, { env: { POSY_HOME: home } }));
  rows[task] += `, ${(statSync(file).size / 1e6).toFixed(2)} MB`;
}

/** The time between frames while every frame pans by 12 pixels. */
function pan(page: Page): Promise<number[]> {
  return page.locator(".tl-chart").evaluate(async (chart, frames) => {
    const times: number[] = [];
    for (let last = await new Promise<number>(requestAnimationFrame); times.length < frames; ) {
      const deltaX = times.length < frames / 2 ? 12 : -12;
      chart.dispatchEvent(new WheelEvent("wheel", { deltaX, bubbles: true, cancelable: true }));
      const now = await new Promise<number>(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  }, PAN_FRAMES);
}

const browser = await launchBrowser();
const { page } = await openPage(browser);
const devtools = await page.context().newCDPSession(page);
await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
/** The processor time of the page's main thread, which other work on the machine affects little. */
const busyMs = async (): Promise<number> => {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN) * 1000;
};
const opening = "page: from opening the file to its first drawn frame";
await time(opening, async () => {
  await page.goto(pathToFileURL(join(home, "large.html")).href);
  await page.waitForFunction(() => document.querySelector('[data-kind="remark"]'));
  await page.evaluate(() => new Promise(requestAnimationFrame));
});
rows[opening] += `; main thread busy ${(await busyMs()).toFixed(0)} ms`;
for (const [presses, level] of [
  [1, "half the room"],
  [5, "3% of it"],
  [3, "0.5% of it"],
  [3, "0.1% of it"],
] as const) {
  for (let press = 0; press < presses; press++) await page.locator(".tl-chart").press("+");
  const before = await busyMs();
  const frames = await pan(page);
  const busy = ((await busyMs()) - before) / PAN_FRAMES;
  rows[`page: frame time while panning ${level}`] =
    `${median(frames).toFixed(1)} ms, p95 ${quantile(frames, 0.95).toFixed(1)} ms; main thread busy ${busy.toFixed(1)} ms`;
}
await browser.close();
rmSync(home, { recursive: true });

console.log(`Medians of ${RUNS} runs, or of ${PAN_FRAMES} frames (16.7 ms is 60 a second).`);
for (const [name, value] of Object.entries(rows)) console.log(`${name.padEnd(56)}${value}`);
