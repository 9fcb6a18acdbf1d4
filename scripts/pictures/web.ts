// Draws docs/pictures/web*.png from a real `posy serve` in real Chromium. Only the model is scripted.
// Run `npm run build` first, then: npx tsx scripts/pictures/web.ts [FOLDER]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { BrowserContextOptions, Page } from "playwright-core";
import { layOutProject } from "../../src/app/demo/project.ts";
import { launchBrowser, openPage, PHONE } from "../../test/support/browser.ts";
import { type Reply, startModelServer } from "../../test/support/model-server.ts";

const out = process.argv[2] ?? "docs/pictures";
/** The page shows the workspace's path, so it is a plain one. Making it fails if it is somebody's. */
const workspace = "/tmp/bouquet";
const bash = (command: string): Reply => ({ calls: [{ tool: "bash", args: { command } }] });

const SCRIPTS: Record<string, Reply[]> = {
  "what it prices": [
    { calls: [{ tool: "read", args: { path: "src/price.mjs" } }] },
    { text: "It prices a **bunch**: `stems * each`, with no discount." },
  ],
  "build the project": [
    { ...bash("node build.mjs"), text: "I'll build first, then run the tests." },
    { ...bash("node build.mjs --fast"), text: "Switching to the fast build." },
    bash("node test.mjs"),
  ],
  把项目构建: [
    { ...bash("node build.mjs"), text: "先构建，再跑测试。" },
    { ...bash("node build.mjs --fast"), text: "好，改用快速构建。" },
    bash("git push origin main"),
  ],
};

mkdirSync(workspace);
const model = await startModelServer(({ userText, tools }) => {
  const replies = Object.entries(SCRIPTS).find(([cue]) => userText.includes(cue))?.[1];
  return (tools.includes("bash") && replies?.shift()) || { text: "Done." };
});
await layOutProject(workspace);
const server = spawn(
  process.execPath,
  [resolve("dist/posy.js"), "serve", "--port", "0", "--base-url", model.url(), "--model", "scripted"],
  { cwd: workspace, env: { PATH: process.env.PATH, HOME: workspace }, stdio: ["ignore", "pipe", "inherit"] },
);
const browser = await launchBrowser();

try {
  const [link] = await once(createInterface(server.stdout), "line");
  const visit = async (room: string, options: BrowserContextOptions): Promise<Page> => {
    const authorization = `Bearer ${link.split("token=")[1]}`;
    await fetch(new URL("/api/rooms", link), {
      method: "POST",
      headers: { authorization },
      body: JSON.stringify({ name: room }),
    });
    const { page } = await openPage(browser, options);
    await page.goto(`${link}&room=${room}`);
    return page;
  };
  const say = async (page: Page, text: string, until: string): Promise<void> => {
    await page.locator("#draft").fill(text);
    await page.locator(".composer .primary").click();
    await page.locator(until).first().waitFor();
  };
  const allow = (page: Page, command: string): Promise<void> =>
    page
      .locator(".approval", { has: page.getByText(command, { exact: true }) })
      .locator(".primary")
      .click();
  const shoot = async (page: Page, name: string, colorScheme: "light" | "dark"): Promise<void> => {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(out, `${name}.png`) });
  };
  const printed = (text: string): string => `.call:has-text("${text}")`;

  const first = await visit("pricing", {});
  await say(first, "read src/price.mjs and write down what it prices", ".prose");
  await first.close();

  const phone = await visit("release", {
    ...PHONE,
    viewport: { width: 390, height: 760 },
    deviceScaleFactor: 1.5,
    locale: "zh-CN",
  });
  await say(phone, "把项目构建一遍，然后推上去", ".approval");
  await allow(phone, "node build.mjs");
  await phone.locator(printed("petal-12")).waitFor();
  await say(phone, "别跑这个，改跑快速构建", ".call[data-state=interrupted]");
  await allow(phone, "node build.mjs --fast");
  await phone.locator('.approval:has-text("git push") .primary:enabled').waitFor();
  await shoot(phone, "web-phone", "light");
  await phone.getByRole("button", { name: "任务" }).click();
  await shoot(phone, "web-phone-dark", "dark");
  await phone.close();

  const desk = await visit("bouquet", { viewport: { width: 1280, height: 900 } });
  await say(desk, "build the project and run its tests", ".approval");
  await allow(desk, "node build.mjs");
  await desk.locator(printed("petal-20")).waitFor();
  await say(desk, "how far along is it?", ".answers");
  await desk.locator(printed("petal-4")).waitFor();
  await say(desk, "no, don't run that, use the fast build instead", ".call[data-state=interrupted]");
  await allow(desk, "node build.mjs --fast");
  await allow(desk, "node test.mjs");
  await desk.locator(printed("bunch of 6")).waitFor();
  await say(desk, "when you're done, update the changelog", ".queue");
  await desk.locator("#draft").fill("also mention the bundle size in the README");
  await desk.locator(".effect").waitFor();
  await shoot(desk, "web", "light");
  await desk.getByRole("button", { name: "Timeline" }).click();
  await desk.locator(".tl-chart").waitFor();
  await shoot(desk, "web-dark", "dark");
} finally {
  await browser.close();
  server.kill();
  await once(server, "exit");
  await model.close();
  rmSync(workspace, { recursive: true });
}
