// Makes docs/pictures/timeline.svg: `npm run build && npx tsx scripts/pictures/timeline.ts [FILE...]`.
// The model and its delays are scripted. The command, its triage, its tools and their processes are real.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { layOutProject } from "../../src/app/demo/project.ts";
import { estimateTokens } from "../../src/state/usage.ts";
import { startModelServer } from "../../test/support/model-server.ts";

const POSY = resolve("dist/posy.js");
const ROOM = "scripted-model";
const THINKING_MS = 500;
const files = process.argv.length > 2 ? process.argv.slice(2) : ["docs/pictures/timeline.svg"];

const bash = (command: string): { tool: string; args: object } => ({ tool: "bash", args: { command } });
const replies = [
  { calls: [bash("node build.mjs"), bash("node test.mjs")] },
  { text: "Taking the fast build.", calls: [bash("node build.mjs --fast")] },
  { calls: [bash('echo "Size: $(wc -c < src/price.mjs) bytes." >> README.md')] },
  { text: "Built, and the size is in the README." },
];
const model = await startModelServer(async ({ body }) => {
  await sleep(THINKING_MS);
  const reply = replies.shift() ?? { text: "Done." };
  const [input, output] = [body, reply].map((value) => estimateTokens(JSON.stringify(value)));
  return { ...reply, usage: { input, output } };
});

const root = await mkdtemp(join(tmpdir(), "posy-picture-"));
const workspace = join(root, "bouquet");
await layOutProject(workspace);
const env = { PATH: process.env.PATH, HOME: root, POSY_HOME: join(root, "home") };
const flags = ["--room", ROOM, "--base-url", model.url(), "--model", "scripted", "--approve", "all"];
const posy = spawn(process.execPath, [POSY, "rpc", ...flags], {
  cwd: workspace,
  env,
  stdio: ["pipe", "pipe", "inherit"],
});
const events = createInterface(posy.stdout)[Symbol.asyncIterator]();
const until = async (type: string): Promise<void> => {
  while (JSON.parse((await events.next()).value).type !== type);
};
const say = async (text: string, afterMs: number): Promise<void> => {
  await sleep(afterMs);
  posy.stdin.write(`${JSON.stringify({ type: "say", text })}\n`);
};

await until("ready");
await say("build the project and run its tests", 0);
await until("output");
await say("how far along is it?", 300);
await say("also mention the bundle size in the README", 1500);
await say("no, don't run that, use the fast build instead", 1100);
await until("idle");
posy.stdin.end();
await once(posy, "exit");

for (const file of files)
  execFileSync(process.execPath, [POSY, "timeline", ROOM, "--out", file], { env, stdio: "inherit" });
await model.close();
await rm(root, { recursive: true });
