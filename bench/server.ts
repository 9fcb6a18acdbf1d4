// The server and its page: `npm run build && npx tsx bench/server.ts [open|neighbour|browser|rooms]`. It needs Chromium.
// Every model here is scripted. The page is served by the built `posy serve`, and its commands are real processes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Page } from "playwright-core";
import { median } from "simple-statistics";
import type { JournalEvent } from "../src/protocol/events.ts";
import { Api } from "../src/surfaces/web/client/api.ts";
import { type Link, parseLink } from "../src/surfaces/web/wire.ts";
import { launchBrowser, openPage } from "../test/support/browser.ts";
import { startModelServer } from "../test/support/model-server.ts";
import { inWorkspace, largeRoom, storeRoom } from "../test/timeline/rooms.ts";
import { crowd } from "./server-crowd.ts";

const EVENTS = 100_000;
const OPENINGS = 5;
const ROUNDS = 10;
const PASTE = "2027-01-04 12:00:00 worker 7: connection reset by peer, retrying\n".repeat(16_200);

const wanted = (part: string): boolean => (process.argv[2] ?? part) === part;
const home = mkdtempSync(join(tmpdir(), "posy-bench-"));
process.on("exit", () => rmSync(home, { recursive: true }));
const times = new Map<string, number[]>();
const rows: Record<string, string> = {};
const note = (name: string, ms: number): unknown => times.set(name, [...(times.get(name) ?? []), ms]);

const command = "while :; do echo tick-$((++n)); sleep 0.05; done";
const model = await startModelServer(({ tools }) =>
  tools.includes("bash") ? { calls: [{ tool: "bash", args: { command } }] } : { text: "An answer." },
);
const flags = ["--port", "0", "--base-url", model.url(), "--model", "scripted", "--context-window", "100000000"];
const server = spawn(
  process.execPath,
  [join(import.meta.dirname, "../dist/posy.js"), "serve", ...flags, "--approve", "all"],
  {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, POSY_HOME: home },
  },
);
const [link] = await once(createInterface(server.stdout), "line");
const browser = await launchBrowser();

/** A script that notes the next key, and the end of the frame that draws one more of these than there are now. */
const watching = (selector: string): string => `{
  const count = () => document.querySelectorAll(${JSON.stringify(selector)}).length;
  const before = count();
  window.drawn = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (count() <= before) return;
    observer.disconnect();
    setTimeout(() => resolve(performance.now()));
  }).observe(document, { subtree: true, childList: true, attributes: true }));
  addEventListener("keydown", (event) => (window.pressed = event.timeStamp), { capture: true });
}`;

/** Notes the time from a key to the screen's answer. Returns when it was pressed, in epoch milliseconds. */
async function timeKey(page: Page, name: string, key: string, selector: string): Promise<number> {
  await page.evaluate(watching(selector));
  await page.keyboard.press(key);
  note(name, await page.evaluate<number>("drawn.then((at) => at - pressed)"));
  return page.evaluate<number>("performance.timeOrigin + pressed");
}

async function openLongRooms(journal: JournalEvent[]): Promise<void> {
  for (let run = 0; run < OPENINGS; run++) {
    storeRoom(home, `long-${run}`, journal);
    for (const kind of ["read from disk", "held by the server"]) {
      const { page } = await openPage(browser);
      await page.addInitScript(watching(".call"));
      await page.goto(`${link}&room=long-${run}`);
      note(`long room, ${kind}: link to conversation`, await page.evaluate<number>("drawn"));
      if (kind === "held by the server") {
        await page.locator("#draft").fill("how far along is it?");
        await timeKey(
          page,
          "long room: status that opens it, Enter to answer",
          "Enter",
          ".remark:last-child[data-kind=status] .answers",
        );
        await page.getByRole("button", { name: "Timeline" }).focus();
        await timeKey(page, "long room: its whole timeline", "Enter", ".tl-chart");
      }
      await page.close();
    }
  }
  rows["long room"] =
    `${journal.length} events, ${(statSync(join(home, "rooms/long-0/journal.jsonl")).size / 1e6).toFixed(0)} MB`;
}

/** The longest that a small room waits for an answer while the server works on a long one. */
async function besideLongRooms(journal: JournalEvent[]): Promise<void> {
  const api = new Api(parseLink(link) as Link);
  const small = await api.create();
  for (let run = 0; run < OPENINGS; run++) {
    const name = `beside-${run}`;
    storeRoom(home, name, journal);
    // The answer is not parsed, which would hold up this process and not the server.
    const get = (path: string) => (): Promise<unknown> =>
      fetch(`${api.link.origin}/api/rooms/${name}${path}`, {
        headers: { authorization: `Bearer ${api.link.token}` },
      }).then((response) => response.arrayBuffer());
    const tasks = { "is read": get(""), "is folded": get("/timeline"), "is opened": () => api.create(name) };
    for (const [doing, task] of Object.entries(tasks)) {
      let [longest, over] = [0, false];
      const work = task().finally(() => {
        over = true;
      });
      while (!over) {
        const start = performance.now();
        await api.before(small, 0);
        longest = Math.max(longest, performance.now() - start);
      }
      await work;
      note(`another room's longest wait while a long one ${doing}`, longest);
    }
  }
}

async function talk(): Promise<void> {
  const { page } = await openPage(browser);
  await page.goto(link);
  for (let round = 0; round < ROUNDS; round++) {
    await page.getByRole("button", { name: "New room" }).first().click();
    await page.locator(".welcome").waitFor();
    const running = (): Promise<void> => page.locator(".call[data-state=running]", { hasText: /tick-[5-9]/ }).waitFor();
    const type = (text: string): Promise<void> => page.locator("#draft").fill(text);
    await type("build the project");
    await page.keyboard.press("Enter");
    await running();
    await type("how far along is it?");
    await timeKey(page, "status: Enter to answer", "Enter", ".answers");

    await type("no, don't run that, use the fast build instead");
    const asked = model.requests.length;
    const pressed = await timeKey(
      page,
      "redirect: Enter to command shown dead",
      "Enter",
      ".call[data-state=interrupted]",
    );
    await running();
    note(
      "redirect: Enter to the model having it",
      performance.timeOrigin + (model.requests[asked]?.at ?? Number.NaN) - pressed,
    );

    await type("also keep this log in mind:");
    await page.evaluate((text) => navigator.clipboard.writeText(text), PASTE);
    await timeKey(page, "1 MB paste: Ctrl+V to shown", "Control+v", ".attachments");
    await timeKey(page, "1 MB paste: Enter to receipt", "Enter", ".queue li");
    await type("stop");
    await timeKey(page, "stop: Enter to command shown dead", "Enter", ".call[data-state=interrupted]");
  }
  await page.close();
}

try {
  const journal = wanted("open") || wanted("neighbour") ? inWorkspace(largeRoom(EVENTS), home) : [];
  if (wanted("open")) await openLongRooms(journal);
  if (wanted("neighbour")) await besideLongRooms(journal);
  if (wanted("browser")) await talk();
} finally {
  await browser.close();
  server.kill();
  await Promise.all([once(server, "exit"), model.close()]);
}
for (const [name, all] of times)
  rows[name] = `median ${median(all).toFixed(0)} ms, worst ${Math.max(...all).toFixed(0)} ms`;
if (wanted("rooms")) Object.assign(rows, await crowd(home));
console.table(rows);
