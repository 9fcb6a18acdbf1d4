import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { CHROMIUM, NO_CHROMIUM } from "./chromium.ts";

/** The browser is to reach nothing but the page under test. */
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** Headless Chromium. It is slow to start, so share one in a file, and close it. */
export function launchBrowser(): Promise<Browser> {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  return chromium.launch({ executablePath: CHROMIUM, args: FLAGS });
}

/** A page with storage of its own. `faults` collects uncaught errors, console errors and dialogs; `requests`, URLs. */
export async function openPage(browser: Browser, options: BrowserContextOptions = DESKTOP) {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  return { page, faults, requests };
}
