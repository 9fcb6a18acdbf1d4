// Opt in: POSY_TEST_URL=http://127.0.0.1:8080/v1 POSY_TEST_MODEL=NAME npm run test:model
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { isAlive, sandbox } from "../support/posy.ts";

const { POSY_TEST_URL: url, POSY_TEST_MODEL: model = "", POSY_TEST_KEY: key } = process.env;
/** A small model on two cores takes minutes to read the first request. */
const PATIENCE_MS = 600_000;
const until = <Value>(probe: () => Value) => vi.waitUntil(probe, { timeout: PATIENCE_MS, interval: 20 });

it.runIf(url)("a real model takes a task, and then a correction", { timeout: 3 * PATIENCE_MS }, async () => {
  const box = await sandbox();
  box.env.POSY_API_KEY = key;
  writeFileSync(box.path("slow-build.sh"), "echo $$ > slow.pid\nwhile true; do echo compiling; sleep 0.2; done\n");
  writeFileSync(box.path("quick-build.sh"), "echo built | tee quick.done\n");
  const posy = await box.rpc(["--base-url", url ?? "", "--model", model, "--approve", "all"]);

  posy.say("Use the bash tool to run this command: sh slow-build.sh");
  await until(() => posy.events.some(({ type, tail }) => type === "output" && tail.includes("compiling")));
  const pid = Number(readFileSync(box.path("slow.pid"), "utf8"));

  const status = await posy.event("reply", { remark: posy.say("how far along?") });
  expect(status.text).toContain("compiling");
  expect(isAlive(pid)).toBe(true);

  posy.say("Stop that, and run this command instead: sh quick-build.sh");
  await posy.event("call-ended", { outcome: "interrupted" });
  expect(isAlive(pid)).toBe(false);
  await until(() => existsSync(box.path("quick.done")));

  for (const { type, title, outcome } of posy.events) if (type === "call-ended") console.log(`${outcome}: ${title}`);
});
