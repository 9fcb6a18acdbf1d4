import { defineConfig } from "vitest/config";
import { CHROMIUM, NO_CHROMIUM } from "./test/support/chromium.ts";

if (!CHROMIUM) console.warn(`The browser tests are left out. ${NO_CHROMIUM}`);

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: CHROMIUM ? [] : ["test/*/page.test.ts"],
    globalSetup: "test/support/hide-agents.ts",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 10 } },
  },
});
