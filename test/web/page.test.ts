import { once } from "node:events";
import { writeFileSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { DESKTOP, launchBrowser, openPage, PHONE } from "../support/browser.ts";
import { bash, inTurn, isAlive, sandbox, until } from "../support/posy.ts";
import { inWorkspace, largeRoom, storeRoom } from "../timeline/rooms.ts";
import { network, serve } from "./kit.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

async function open(link: string, options: object = DESKTOP) {
  const opened = await openPage(browser, options);
  onTestFinished(() => opened.page.close());
  await opened.page.goto(link);
  return opened;
}

async function say(page: Page, text: string, key = "Enter") {
  await page.locator("#draft").fill(text);
  await page.keyboard.press(key);
}

const shows = (page: Page, selector: string, hasText: string | RegExp) =>
  page.locator(selector, { hasText }).first().waitFor();
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click();
const paste = (page: Page, text: string) =>
  page.locator("#draft").evaluate((box, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    if (box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true })))
      document.execCommand("insertText", false, pasted);
  }, text);

/** A page whose room is running a command that lasts until it is ended. */
async function atWork({ options = DESKTOP as object, through = false } = {}) {
  const replies = [];
  const box = await sandbox((request) => (request.tools.includes("bash") && replies.shift()) || { text: "Done." });
  replies.push(bash(box.slow("build")));
  const server = await serve(box);
  const line = through ? await network(server.origin) : undefined;
  const opened = await open(server.link.replace(server.origin, line?.origin ?? server.origin), options);
  await opened.page.locator("#draft").fill("build the project");
  await press(opened.page, "Send");
  await shows(opened.page, ".call", "tick-");
  return { ...opened, box, server, line, pid: await box.pidOf("build") };
}

test("a redirect typed in the page ends the command, reaches the model, and shows on the live timeline", async () => {
  const { page, faults, box, pid } = await atWork();
  await say(page, "how far along is it?");
  await shows(page, ".answers", /running.*tick-/s);
  expect(isAlive(pid)).toBe(true);

  await page.keyboard.type("no, don't run that, use the fast build instead");
  await shows(page, ".effect", "redirect: main drops this step");
  await page.keyboard.press("Enter");
  await box.heard("use the fast build");
  expect(isAlive(pid)).toBe(false);
  await shows(page, ".receipt", "redirect → main · read");
  await shows(page, ".call", "interrupted");
  await press(page, "Timeline");
  await shows(page, ".tl-remarks", "use the fast build");
  await say(page, "now write the release notes");
  await shows(page, ".tl-remarks", "release notes");
  expect(faults).toEqual([]);
});

test("an approval leaves the draft its focus and its keys, shows hidden characters, and takes only a button", async () => {
  const box = await sandbox(inTurn(bash("touch first # \u202egnp.exe"), bash("touch second")));
  const server = await serve(box, ["--approve", "ask"]);
  const { page } = await open(server.link);
  await say(page, "make the two files");
  await shows(page, ".approval", "touch first # \\u{202e}gnp.exe");
  await page.locator(".approval .primary:enabled").waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.type("y ");
  expect(await page.inputValue("#draft")).toBe("y ");
  expect(server.events("approval-given")).toEqual([]);

  await press(page, "Allow once");
  await shows(page, ".approval", "touch second");
  await press(page, "Deny");
  await shows(page, ".prose", "Done.");
  expect([box.has("first"), box.has("second")]).toEqual([true, false]);
  expect(await page.inputValue("#draft")).toBe("y ");
});

test("after a dropped connection the page has all that it missed, and what was said meanwhile arrives once", async () => {
  const { page, box, server, line } = await atWork({ through: true });
  line.loses = "down";
  await say(page, "also update the changelog");
  await until(() => server.events("queued").length === 2);
  line.down = true;
  line.cut();
  await shows(page, ".trouble", "connection is lost");
  await say(page, "also bump the version");
  await shows(page, ".sending", "also bump the version");
  writeFileSync(box.path("build.end"), "");
  await box.heard("also update the changelog");

  line.down = false;
  await box.heard("also bump the version");
  await page.locator(".trouble, .sending").first().waitFor({ state: "detached" });
  const said = ["build the project", "also update the changelog", "also bump the version"];
  expect(server.events("accepted").map(({ text }) => text)).toEqual(said);
  expect(await page.locator(".said").allInnerTexts()).toEqual(said);
  expect(await page.locator(".call[data-state=done]").count()).toBe(1);
});

test("markup from a user, a tool and a model stays text, and no image is fetched", async () => {
  const markup = `<img src=/x onerror=alert(1)><script>alert(2)</script><b>bold</b>`;
  const answer = `${markup}\n\n**strong** ![leak](/pixel.png) ![far](http://localhost/pixel.png) [run](javascript:alert(3))\n\n- [x] a &amp; b\n\n| a |\n|--|\n| \`<i>\` |`;
  const box = await sandbox(inTurn(bash(`echo '${markup}'`), { text: answer }));
  const server = await serve(box);
  const { page, faults, requests } = await open(server.link);
  await say(page, `write this to the log: ${markup}`);
  await shows(page, ".prose strong", "strong");

  for (const place of [".said", ".call .verbatim", ".prose"])
    expect(await page.locator(place).innerText()).toContain(markup);
  expect(await page.locator(".prose li").innerText()).toBe("☑ a & b");
  expect(await page.locator(".prose td code").innerText()).toBe("<i>");
  expect(await page.locator(".prose a").evaluateAll((links) => links.map(({ href }) => href))).toEqual([
    "http://localhost/pixel.png",
  ]);
  await press(page, "Timeline");
  await shows(page, ".tl-remarks", "onerror");
  expect(await page.locator("main :is(img, script, b, i)").count()).toBe(0);
  expect(requests.filter((url) => /pixel|\/x$/.test(url))).toEqual([]);
  expect(faults).toEqual([]);
});

test("Enter and Esc during an input method's composition send nothing and stop nothing", async () => {
  const { page, server, pid } = await atWork();
  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", { text: "shunbian", selectionStart: 8, selectionEnd: 8 });
  // The page redraws all the while, and must leave the composition alone.
  await shows(page, ".call", /tick-\d\d/);
  for (const key of ["Enter", "Escape"]) await keyboard.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key });
  await keyboard.send("Input.insertText", { text: "顺便更新一下文档" });
  // Safari's order: the composition ends, and then its Enter arrives.
  await keyboard.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  expect(await page.inputValue("#draft")).toBe("顺便更新一下文档");

  await page.keyboard.press("Enter");
  await shows(page, ".receipt", /→ main · [未已]读/);
  expect(server.events("accepted").map(({ text }) => text)).toEqual(["build the project", "顺便更新一下文档"]);
  expect(isAlive(pid)).toBe(true);

  await page.keyboard.type("draft");
  await page.keyboard.press("Escape");
  await until(() => !isAlive(pid));
  expect(await page.inputValue("#draft")).toBe("draft");
});

test("a stranger sees nothing of a room, and another site's page cannot reach it even with the token", async () => {
  const server = await serve(await sandbox());
  for (const token of ["", `&token=${server.noticeToken}`]) {
    const { page } = await open(`${server.origin}/#room=test${token}`);
    await shows(page, "[role=alert]", "opens nothing");
    expect(await page.locator("#draft, .rooms").count()).toBe(0);
  }

  const { page } = await open("about:blank");
  const outcomes = await page.evaluate(
    ({ origin, token }) =>
      Promise.all([
        fetch(`${origin}/api/rooms`, { headers: { authorization: `Bearer ${token}` } }).then(
          () => "read",
          () => "refused",
        ),
        new Promise((resolve) => {
          const url = `${origin.replace("http", "ws")}/api/rooms/test/socket?client=stranger&from=0&taken=0`;
          Object.assign(new WebSocket(url, ["posy", token]), {
            onopen: () => resolve("joined"),
            onerror: () => resolve("refused"),
          });
        }),
      ]),
    { origin: server.origin, token: server.token },
  );
  expect(outcomes).toEqual(["refused", "refused"]);
});

test("the queue is reordered, edited and withdrawn from, and a verdict is overruled", async () => {
  const { page, box, pid } = await atWork();
  for (const chore of ["alpha", "beta", "gamma"]) await say(page, `write the ${chore} notes`, "Alt+Enter");
  const inRow = (chore: string, name: string) =>
    page.locator(".queue li", { hasText: chore }).getByRole("button", { name }).click();
  await inRow("gamma", "Move up");
  await inRow("alpha", "Withdraw");
  await inRow("beta", "Edit");
  await page.locator(".queue textarea").fill("write the delta notes");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => page.locator(".queued").allInnerTexts())
    .toEqual(["write the gamma notes", "write the delta notes"]);

  await page.locator(".remark", { hasText: "delta" }).locator(".receipt").click();
  await press(page, "redirect");
  expect((await box.heard("delta")).userText).not.toMatch(/alpha|beta|gamma/);
  expect(isAlive(pid)).toBe(false);
});

test("at phone width nothing overflows, and work is paused, sent to the background and stopped by touch", async () => {
  const { page, pid } = await atWork({ options: { ...PHONE, viewport: { width: 320, height: 640 } } });
  await press(page, "Pause");
  await press(page, "Tasks");
  await shows(page, ".node", "paused");
  await press(page, "Continue");
  await press(page, "Background");
  await shows(page, ".node .node", "tick-");
  const edges = await page
    .locator("main .button:visible")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
  expect(Math.max(...edges)).toBeLessThanOrEqual(320);
  expect(isAlive(pid)).toBe(true);
  await press(page, "Stop job");
  await until(() => !isAlive(pid));
});

test("a paste is content whatever it says, a refused remark returns to the draft, and an image arrives whole", async () => {
  const { page, server, pid } = await atWork();
  const log = "stop\n".repeat(20_000);
  await paste(page, "stop\r\nstop");
  await paste(page, log);
  await page.keyboard.press("Enter");
  await shows(page, ".receipt", "supplement → main");
  expect(server.events("accepted")[1].text).toBe(`stop\nstop\n\n${log}`);
  expect(isAlive(pid)).toBe(true);

  await page.setInputFiles("input[type=file]", {
    name: "notes.png",
    mimeType: "image/png",
    buffer: Buffer.from("text"),
  });
  await shows(page, ".attachments", "notes.png");
  await say(page, "see the picture");
  await shows(page, ".note[data-about=error]", "notes.png");
  await expect.poll(() => page.inputValue("#draft")).toBe("see the picture");

  await press(page, "Remove");
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 20, height: 20 } });
  await page.setInputFiles("input[type=file]", { name: "screen.png", mimeType: "image/png", buffer });
  await shows(page, ".attachments", "screen.png");
  await page.locator("#draft").press("Alt+Enter");
  await page.locator(".remark img[alt='screen.png']").waitFor();
  expect(server.events("accepted")[2].images[0].data).toBe(buffer.toString("base64"));
});

test("the token leaves the address, a draft outlasts a stale link and another room, and a stopped server is named", async () => {
  const server = await serve(await sandbox());
  const { page } = await open(server.link);
  await page.locator("#draft").fill("half a thought");
  expect(page.url()).toBe(`${server.origin}/#room=test`);
  await page.locator(".rooms").waitFor();
  await page.goto(`${server.origin}/#room=test&token=stale`);
  await shows(page, "[role=alert]", "opens nothing");
  await page.reload();
  await expect.poll(() => page.inputValue("#draft")).toBe("half a thought");

  await press(page, "New room");
  await shows(page, ".bar h1", /^work-/);
  expect(await page.inputValue("#draft")).toBe("");
  await page.locator('.rooms a[href="#room=test"]').click();
  await expect.poll(() => page.inputValue("#draft")).toBe("half a thought");

  await page.locator("[data-connection=joined]").waitFor();
  server.child.kill();
  await once(server.child, "exit");
  await shows(page, ".trouble", "has stopped");
  await say(page, "are you there?");
  await expect.poll(() => page.inputValue("#draft")).toBe("are you there?");
});

test("/timeline, /rooms and /new work in the page and never reach the executor", async () => {
  const box = await sandbox();
  storeRoom(box.home, "old", inWorkspace(largeRoom(100), box.workspace));
  const server = await serve(box);
  const before = server.journal("old");
  const { page, faults } = await open(server.link.replace("room=test", "room=old"));
  await say(page, "/timeline");
  await page.locator(".tl-chart").press("0");
  for (const key of "...") await page.keyboard.press(key);
  await shows(page, ".tl-details pre", "compiling src/petal.ts");

  await say(page, "/rooms");
  await page.locator(".rooms a:focus").waitFor();
  await say(page, "/new ../up");
  await shows(page, ".items", "cannot name a room");
  await say(page, "/new fresh");
  await shows(page, "h1", "fresh");
  expect([server.journal("old"), faults.filter((fault) => !fault.includes("409"))]).toEqual([before, []]);
});

test("a long room opens at its end, and reads back to its start without the view jumping", async () => {
  const box = await sandbox();
  const journal = inWorkspace(largeRoom(1800), box.workspace);
  storeRoom(box.home, "test", journal);
  const { page, faults } = await open((await serve(box)).link);
  const earlier = page.getByRole("button", { name: "Show earlier" });
  await earlier.waitFor();
  const fromEnd = () =>
    page.locator(".scroller").evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight);
  await expect.poll(fromEnd).toBeLessThan(2);

  while ((await earlier.count()) > 0) {
    await earlier.scrollIntoViewIfNeeded();
    const [count, before] = [await page.locator(".items > *").count(), await fromEnd()];
    await earlier.click();
    await expect.poll(() => page.locator(".items > *").count()).not.toBe(count);
    expect(Math.abs((await fromEnd()) - before)).toBeLessThan(2);
  }
  expect(await page.locator(".said").allInnerTexts()).toEqual(
    journal.filter(({ type }) => type === "accepted").map(({ text }) => text),
  );
  expect(faults).toEqual([]);
});
