import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const folders = process.env.PATH?.split(delimiter) ?? [];

/** The browser for tests and pictures: $CHROMIUM, or one on PATH. */
export const CHROMIUM =
  process.env.CHROMIUM ?? NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
export const NO_CHROMIUM = "No Chromium on PATH. Install it, or set CHROMIUM to its program.";
