/**
 * How soon a typed correction reaches the model of a real agent, on its own and behind Posy.
 * `npm run build && npx tsx bench/agents.ts [NAME…]`; by default claude, codex and pi. Linux only.
 *
 * The model is scripted. The correction comes 1 s into an 8 s command. "Alone" sends it through the agent's own
 * steering, as Enter does in its terminal; "behind Posy" types it into `posy rpc`, where it goes through triage.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { median } from "simple-statistics";
import { findAgent } from "../src/app/agents.ts";
import { install, isIsolated, isolated, peerEnvironment } from "../test/peers/harness.ts";
import { PEERS, type Peer, type PeerName } from "../test/peers/peers.ts";
import { startModelServer } from "../test/support/model-server.ts";

const RUNS = 5;
const TASK = "run the build";
const CORRECTION = "no, wrong one, run the linter instead";
const POSY = fileURLToPath(new URL("../dist/posy.js", import.meta.url));

/** Gives the agent its task, and resolves with a way to say more and a way to end it. */
type Way = (
  name: PeerName,
  env: NodeJS.ProcessEnv,
  workspace: string,
) => Promise<{ say(text: string): void; end(): unknown }>;

const alone: Way = async (name, env, workspace) => {
  const life = new AbortController();
  const context = { workspace, signal: life.signal, report() {}, ask: async () => true };
  const session = await findAgent(name, { env }).start(context);
  const message = (text: string) => ({ text, read() {}, unsure() {} });
  // One that cannot be steered is told when its turn is over.
  const turn = session.prompt(message(TASK)).catch(() => {});
  const later = (text: string) => turn.then(() => session.prompt(message(text))).catch(() => {});
  return { say: (text) => (session.steer ? session.steer(message(text)) : later(text)), end: () => life.abort() };
};

const behindPosy: Way = async (name, env, cwd) => {
  const args = [POSY, "rpc", "--executor", name, "--approve", "all"];
  const posy = spawn(process.execPath, args, { cwd, env, stdio: ["pipe", "ignore", "inherit"] });
  const say = (text: string) => posy.stdin.write(`${JSON.stringify({ type: "say", text })}\n`);
  say(TASK);
  return { say, end: () => posy.kill() && once(posy, "exit") };
};

async function until<Value>(probe: () => Value | undefined | false): Promise<Value> {
  for (const limit = AbortSignal.timeout(60_000); ; await sleep(5, undefined, { signal: limit })) {
    const value = probe();
    if (value) return value;
  }
}

async function measure(name: PeerName, way: Way): Promise<number> {
  const peer: Peer = PEERS[name];
  const home = mkdtempSync(join(tmpdir(), "posy-bench-"));
  const workspace = join(home, "work");
  mkdirSync(workspace);
  const replies = [{ calls: [peer.shell("touch started; sleep 8; true")] }];
  const model = await startModelServer(
    (seen) => (peer.isStep(seen) && replies.shift()) || { text: "Done." },
    peer.dialects,
  );
  const agent = await way(name, peerEnvironment(name, home, model.url(peer.api), workspace), workspace);
  try {
    await until(() => existsSync(join(workspace, "started")));
    await sleep(1000);
    const typedAt = performance.now();
    agent.say(CORRECTION);
    const { at } = await until(() =>
      model.requests.find((seen) => peer.isStep(seen) && seen.userText.includes(CORRECTION)),
    );
    return at - typedAt;
  } finally {
    await agent.end();
    await model.close();
    await sleep(300);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

const names = (process.argv.length > 2 ? process.argv.slice(2) : ["claude", "codex", "pi"]) as PeerName[];
if (!isIsolated()) {
  for (const name of names) install(name);
  process.exit(isolated(["node", "--import", "tsx", fileURLToPath(import.meta.url), ...names]));
}

const spread = (ms: number[]) =>
  `${median(ms).toFixed(0)} (${Math.min(...ms).toFixed(0)}–${Math.max(...ms).toFixed(0)})`;
const table: Record<string, object> = {};
for (const name of names) {
  const [without, behind]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    without.push(await measure(name, alone));
    behind.push(await measure(name, behindPosy));
  }
  const sooner = Number((median(without) / median(behind)).toPrecision(2));
  table[name] = { alone: spread(without), "behind Posy": spread(behind), "times sooner": sooner };
}
console.log(`ms from the correction to the model request that holds it: median (range) of ${RUNS}, scripted model`);
console.table(table);
