import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { sure, working } from "../core/stage.ts";
import { launchBrowser, openPage, PHONE } from "../support/browser.ts";
import { POSY } from "../support/posy.ts";
import { busyRoom, ENGLISH, storeRoom } from "./rooms.ts";

const MARKUP = `</script><img src=x onerror=alert(1)><!-- ]]> &amp; $& "'`;
const home = mkdtempSync(join(tmpdir(), "posy-timeline-"));
const posy = (...args: string[]) =>
  execFileSync(process.execPath, [POSY, ...args], {
    cwd: home,
    env: { POSY_HOME: home, HOME: home },
    encoding: "utf8",
  });
let browser: Browser;

beforeAll(async () => {
  storeRoom(home, "shop", busyRoom().journal);
  const hostile = { ...ENGLISH, task: `${MARKUP}\x1b[31m\0\ud800`, redirect: MARKUP };
  storeRoom(home, "markup", busyRoom(hostile, `<script>alert(2)</script>${MARKUP}`).journal);
  for (const file of ["shop.html", "markup.html", "markup.svg"]) posy("timeline", file.split(".")[0], "--out", file);
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(home, { recursive: true, force: true });
});

/** Whatever the test does, the file must raise no error and ask for nothing but itself. */
async function open(file: string, options?: BrowserContextOptions) {
  const { page, faults, requests } = await openPage(browser, options);
  const url = pathToFileURL(join(home, file)).href;
  await page.goto(url);
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
    expect(requests.filter((request) => request !== url)).toEqual([]);
  });
  return page;
}

const chart = (page: Page) => page.getByRole("application");
const discarded = (page: Page) => chart(page).locator('[data-state="discarded"] rect');
const boxOf = async (page: Page) => (await discarded(page).boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
const details = (page: Page) => page.getByRole("region", { name: "Details" });

describe("the page", () => {
  it("zooms around the pointer, pans by dragging, and shows all again", async () => {
    const page = await open("shop.html");
    const before = await boxOf(page);
    await page.mouse.move(before.x, before.y + 10);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -300);
    await page.keyboard.up("Control");
    await expect.poll(async () => (await boxOf(page)).width).toBeGreaterThan(before.width * 1.5);
    expect(Math.abs((await boxOf(page)).x - before.x)).toBeLessThan(2);

    await page.mouse.down();
    await page.mouse.move(before.x - 40, before.y + 10, { steps: 3 });
    await page.mouse.up();
    await expect.poll(async () => Math.abs((await boxOf(page)).x - before.x + 40)).toBeLessThan(2);
    expect(await details(page).innerText()).toContain("Pick a remark");

    await page.getByRole("button", { name: "Show all" }).click();
    await expect.poll(() => boxOf(page)).toEqual(before);
  });

  it("shows a step's details, and leads from discarded work to the remark that ended it", async () => {
    const page = await open("shop.html");
    await discarded(page).locator("..").click();
    await expect.poll(() => details(page).innerText()).toMatch(/npm install.*interrupted.*6\.4 s.*added 212 packages/s);
    await details(page).getByRole("button", { name: ENGLISH.redirect }).click();
    await expect.poll(() => details(page).innerText()).toMatch(/redirect.*main: npm install.*In effect\s+14 ms/s);
  });

  it("works by keyboard alone", async () => {
    const page = await open("shop.html");
    const before = await boxOf(page);
    for (const key of ["n", "n", "n", "n", "p"]) await chart(page).press(key);
    await expect.poll(() => page.locator('tr[aria-current="true"]').innerText()).toContain(ENGLISH.redirect);
    await chart(page).press("Enter");
    await expect.poll(() => chart(page).textContent()).toContain("read +14 ms");
    await chart(page).press("0");
    await chart(page).press("Escape");
    await expect.poll(() => details(page).innerText()).toContain("Pick a remark");
    expect(await boxOf(page)).toEqual(before);
  });

  it("folds a long rest, and can unfold it", async () => {
    const page = await open("shop.html");
    expect(await chart(page).locator('[data-kind="gap"] text').textContent()).toBe("idle 2 h");
    await page.getByLabel("Fold idle time").uncheck();
    await expect.poll(async () => (await boxOf(page)).width).toBeLessThan(5);
  });

  it("fits a phone, where a pinch zooms and a tap picks", async () => {
    const page = await open("shop.html", PHONE);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    await chart(page).getByText(ENGLISH.redirect, { exact: true }).tap();
    await expect.poll(() => details(page).innerText()).toContain("14 ms");

    const { x, y, width } = await boxOf(page);
    const touch = await page.context().newCDPSession(page);
    const fingers = (apart: number) => [0, 1].map((id) => ({ id, x: x + id * apart, y }));
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(50) });
    for (const apart of [80, 110, 150])
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(apart) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(async () => (await boxOf(page)).width / width).toBeCloseTo(3, 0);
  });

  it("follows the system's theme, and switches theme and language", async () => {
    const page = await open("shop.html", { colorScheme: "dark" });
    const paper = () =>
      chart(page)
        .locator("g > rect")
        .first()
        .evaluate((rect) => getComputedStyle(rect).fill);
    expect(await paper()).toBe("rgb(23, 24, 29)");
    await page.getByRole("button", { name: "Light or dark" }).click();
    await expect.poll(paper).toBe("rgb(255, 254, 252)");
    await page.getByRole("button", { name: "中文" }).click();
    await expect.poll(() => chart(page).textContent()).toContain("急改");
  });

  it("keeps labels over a reload, and exports them as a case file that posy eval reads", async () => {
    const page = await open("shop.html");
    await page.getByRole("button", { name: ENGLISH.redirect }).click();
    await page.getByLabel("Kind").selectOption("supplement");
    await page.getByLabel("for afterwards").check();
    await page.getByRole("button", { name: "Add an act" }).click();
    await page.getByLabel("Kind").nth(1).selectOption("stop");
    await page.getByLabel("Scope").selectOption("step");
    await page.getByRole("button", { name: ENGLISH.status }).click();
    await page.getByRole("button", { name: "The verdict is right" }).click();

    await page.reload();
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export 2 labels").click()]);
    const file = join(home, download.suggestedFilename());
    await download.saveAs(file);
    const context = { executors: [{ name: "main", task: ENGLISH.task, running: "npm install" }] };
    expect(
      readFileSync(file, "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { text: ENGLISH.status, context, acts: [{ kind: "status" }] },
      {
        text: ENGLISH.redirect,
        context,
        acts: [
          { kind: "supplement", afterwards: true },
          { kind: "stop", scope: "step" },
        ],
      },
    ]);
    expect(JSON.parse(posy("eval", file, "--systems", "rules", "--json"))).toMatchObject({
      cases: 2,
      systems: { rules: { recall: { status: 1, supplement: 0 } } },
    });
  });
});

describe("markup in a remark or in output stays text", () => {
  it("in the page", async () => {
    const page = await open("markup.html");
    await page.locator("tbody button").nth(2).click();
    await expect.poll(() => details(page).locator(".tl-said").textContent()).toBe(MARKUP);
    await discarded(page).locator("..").click();
    await expect.poll(() => details(page).locator("pre").textContent()).toContain(`<script>alert(2)</script>${MARKUP}`);
    expect([await page.locator("img").count(), await page.locator("script").count()]).toEqual([0, 1]);
  });

  it("in the SVG, which stays well formed and follows the theme", async () => {
    const page = await open("markup.svg", { colorScheme: "dark" });
    expect(await page.locator("parsererror, img, script").count()).toBe(0);
    expect(await page.locator('[data-pick="remarks:2"] title').last().textContent()).toContain(MARKUP);
    expect(
      await page
        .locator("svg > rect")
        .first()
        .evaluate((rect) => getComputedStyle(rect).fill),
    ).toBe("rgb(23, 24, 29)");
  });
});

it("the live timeline follows a room as it works, and leaves nothing behind", async () => {
  const entryPoints = ["src/surfaces/timeline/page/mount.tsx"];
  const { outputFiles } = await build({ entryPoints, bundle: true, globalName: "posy", outdir: "out", write: false });
  const { page, faults } = await openPage(browser);
  await page.addScriptTag({ content: outputFiles[0].text });
  await page.addStyleTag({ content: outputFiles[1].text });
  await page.evaluate('live = posy.mountTimeline(document.body, { room: "live", language: "en" })');
  await page.getByText("Nothing has been said").waitFor();

  const room = working(["npm install"]);
  const shift = Date.now() - room.now - 1000;
  const send = () =>
    page.evaluate(
      `live.add(${JSON.stringify(room.journal.splice(0).map((event) => ({ ...event, at: event.at + shift })))})`,
    );
  await send();
  await chart(page).locator('[data-kind="call"][data-state="open"]').waitFor();
  const ticks = () => chart(page).locator('[data-kind="tick"]').allTextContents();
  const first = await ticks();
  await expect.poll(ticks).not.toEqual(first);

  room.wait(500);
  room.say(ENGLISH.redirect, sure("redirect"));
  room.finish("npm install");
  await send();
  await discarded(page).waitFor();
  await page.evaluate("live.unmount()");
  expect([await page.locator("body").innerHTML(), faults]).toEqual(["", []]);
});
