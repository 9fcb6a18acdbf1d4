// How soon a remark acts through each interface, with a scripted model that answers at once:
// npm run build && npx tsx bench/interfaces.ts [ROUNDS]
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { max, median } from "simple-statistics";
import { startModelServer } from "../test/support/model-server.ts";
import { CLIENTS, type Client, type Place } from "./interfaces/clients.ts";
import { PASTE, REDIRECTS } from "./support/remarks.ts";

const ROUNDS = Number(process.argv[2] ?? 9);
const SETTLE_MS = 250;
const PATIENCE_MS = 30_000;
/** Prints ten lines a second until it is ended, and starts no process to do so. */
const COMMAND = "echo $$ >> started; exec 3<> <(:); while echo compiling module $((++n)); do read -t 0.1 -u 3; done";

async function until<Value>(what: string, probe: () => Value | undefined | false): Promise<Value> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10)) {
    const found = probe();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

async function measure(connect: (place: Place) => Promise<Client>, executors: number): Promise<Record<string, string>> {
  const root = mkdtempSync(join(tmpdir(), "posy-bench-"));
  const workspace = join(root, "work");
  mkdirSync(workspace);
  writeFileSync(join(workspace, "started"), "");
  const model = await startModelServer(({ tools }) =>
    tools.includes("bash") ? { calls: [{ tool: "bash", args: { command: COMMAND } }] } : { text: "No verdict." },
  );
  const client = await connect({
    workspace,
    baseUrl: model.url(),
    env: { PATH: process.env.PATH, HOME: root, POSY_HOME: join(root, "home") },
  });

  let commands = 0;
  const untilStarted = async (more: number): Promise<void> => {
    commands += more;
    await until("a command", () => readFileSync(join(workspace, "started"), "utf8").split("\n").length > commands);
    await sleep(SETTLE_MS);
  };
  const times: Record<string, number[]> = {};
  const time = async (name: string, act: () => Promise<unknown>): Promise<void> => {
    const began = performance.now();
    const ended = await act();
    times[name] = [...(times[name] ?? []), (typeof ended === "number" ? ended : performance.now()) - began];
  };

  try {
    for (let number = 0; number < executors; number++)
      void client.say(`@${number === 0 ? "main" : `w${number}`} Build package ${number}`, "receipt");
    for (let round = 0; round < ROUNDS; round++) {
      await untilStarted(executors);
      await time("status", () => client.say("how far along?", "reply"));
      await time("1 MB paste", () => client.say("@main also, here is the log:", "receipt", PASTE));
      // Taken back, so that the rounds stay alike.
      await client.say("/withdraw", "reply");
      await sleep(SETTLE_MS);

      for (const [reader, text] of Object.entries(REDIRECTS)) {
        const seen = model.requests.length;
        await time(`redirect, by ${reader}`, async () => {
          void client.say(`@main ${text}`, "receipt");
          const request = await until("the redirect", () =>
            model.requests.slice(seen).find(({ tools }) => tools.includes("bash")),
          );
          if (!request.entries.at(-1)?.text.includes(text)) throw new Error("The request lacks the correction.");
          return request.at;
        });
        await untilStarted(1);
      }
      await time("stop", () => client.say("stop", "reply"));
      if (round + 1 < ROUNDS) void client.say("continue", "receipt");
    }
  } finally {
    await client.close();
    await model.close();
    rmSync(root, { recursive: true });
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, ms]) => [name, `${median(ms).toFixed(1)} (${max(ms).toFixed(0)})`]),
  );
}

const rows: Record<string, Record<string, string>> = {};
for (const executors of [1, 16])
  for (const [name, connect] of Object.entries(CLIENTS))
    rows[`${name}, ${executors}`] = await measure(connect, executors);

console.log(`${cpus()[0]?.model}, ${cpus().length} cores, load ${loadavg()[0]?.toFixed(1)}, Node ${process.version}`);
console.log(
  `Interface and executors. Median (worst) of ${ROUNDS}, in ms from the remark until: the answer is shown; the`,
);
console.log("receipt is shown; the model has the correction; every command is dead and that is confirmed.");
console.table(rows);
