import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { inTurn, sandbox, until } from "../support/posy.ts";
import { CHECKOUT, installInto, run } from "./installed.ts";
import { call } from "./rooms.ts";

const root = mkdtempSync(join(tmpdir(), "posy-package-"));
let installed: Awaited<ReturnType<typeof installInto>>;
const inProject = (...path: string[]) => join(installed.project, ...path);
const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

beforeAll(async () => {
  installed = await installInto(root);
}, 180_000);
afterAll(() => rmSync(root, { recursive: true, force: true }));

test("the install takes at most 60 MB, and its declarations name no package", () => {
  const bytes = filesUnder(inProject("node_modules")).reduce((sum, path) => sum + statSync(path).size, 0);
  expect(bytes).toBeLessThan(60e6);
  const declarations = filesUnder(inProject("node_modules/posy/dist/types"));
  expect(declarations.length).toBeGreaterThan(0);
  expect(declarations.flatMap((path) => readFileSync(path, "utf8").match(/(from |import\()"[^.].*/g) ?? [])).toEqual(
    [],
  );
});

test("a TypeScript project type-checks and runs, keeps its signals, and ends by itself", async () => {
  installed.add("@types/node");
  cpSync(join(CHECKOUT, "test/library/consumer.ts"), inProject("consumer.ts"));
  await installed.compile("consumer.ts");
  const { workspace, env } = await sandbox();
  const { stdout, stderr } = await run(process.execPath, [inProject("consumer.js")], { cwd: workspace, env });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual({
    text: expect.stringMatching(/^5\|.*\|.*hay\.txt.*needle/s),
    outcomes: ["done", "done", "done"],
    handlers: [],
    act: "redirect",
    refusal: true,
  });
});

test("the installed command runs the demo", async () => {
  const { workspace, env } = await sandbox();
  const { stdout } = await run(inProject("node_modules/.bin/posy"), ["demo"], { cwd: workspace, env });
  expect(stdout).toMatch(/redirect → main.*interrupted/s);
});

describe("the examples, as shipped", () => {
  beforeAll(async () => {
    for (const name of ["zod", "ai"]) installed.add(name);
    cpSync(inProject("node_modules/posy/examples"), inProject("examples"), { recursive: true });
    cpSync(join(CHECKOUT, "test/library/ai-sdk-provider.mjs"), inProject("provider.mjs"));
    await installed.compile("--skipLibCheck", ...filesUnder(inProject("examples")));
  });

  test("a custom tool is asked about, then corrected", async () => {
    const indexing = (index) => call("reindex", { index });
    const executor = inTurn(indexing("products"), indexing("orders"));
    const verdict = { text: '{"acts":[{"kind":"redirect"}]}' };
    const { workspace, home, env, model } = await sandbox((seen) => (seen.tools.length > 0 ? executor(seen) : verdict));
    mkdirSync(home);
    writeFileSync(join(home, "settings.json"), JSON.stringify({ baseUrl: model.url(), model: "scripted" }));
    const { stdout } = await run(process.execPath, [inProject("examples/custom-tool.js")], { cwd: workspace, env });
    expect(stdout).toMatch(/running Reindex products.*batch \d+ of 40/s);
    expect(stdout).toMatch(/Reindex products: interrupted.*Reindex orders: done\nDone\.\n$/s);
  });

  function aiSdkLoop() {
    const args = ["--import", "./provider.mjs", "examples/ai-sdk-triage.js", "scripted", "Export the orders table"];
    const child = spawn(process.execPath, args, { cwd: installed.project, env: {} });
    onTestFinished(() => void child.kill());
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    const closed = once(child, "close");
    return async (typed: string) => {
      await until(() => output !== "");
      child.stdin.end(typed);
      await closed;
      return output.trim().split("\n");
    };
  }

  test("triage answers and redirects an AI SDK loop", async () => {
    expect(await aiSdkLoop()("how far along?\nno, use JSON instead\n")).toEqual([
      "Export orders as CSV",
      "Now: Export orders as CSV",
      "Export orders as JSON",
      "Interrupted by the user. Exported.",
    ]);
  });

  test("triage stops an AI SDK loop", async () => {
    expect(await aiSdkLoop()("停\n")).toEqual(["Export orders as CSV", "Stopped."]);
  });
});
