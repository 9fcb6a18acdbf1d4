// Stands in for Posy in tests that kill it: runs the calls in a JSON file, and freezes them on SIGUSR2.
import { readFileSync } from "node:fs";
import { createTools } from "../../src/tools/index.ts";

const { workspace, outputDir, calls, forever } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const tools = createTools({ outputDir, env: { PATH: process.env.PATH } });
do {
  for (const [index, [name, args]] of calls.entries()) {
    const result = await tools
      .find(({ spec }) => spec.name === name)
      ?.run?.(args, {
        step: `s${index}`,
        workspace,
        signal: new AbortController().signal,
        onFreeze: (listener) => process.on("SIGUSR2", () => listener(true)),
        output() {},
        progress() {},
      })
      .catch((error) => ({ text: error.message }));
    console.log(JSON.stringify({ text: result?.text, peakMb: process.resourceUsage().maxRSS / 1024 }));
  }
} while (forever);
