// The built command on a real pseudo-terminal, with a scripted model. Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { probit, quantile } from "simple-statistics";
import { type Reply, startModelServer } from "../test/support/model-server.ts";
import { KEY, TerminalWindow } from "../test/support/terminal.ts";
import { PASTE, REDIRECTS } from "./support/remarks.ts";

const POSY = fileURLToPath(new URL("../dist/posy.js", import.meta.url));
const [STARTS, KEYS, REMARKS, PASTES, STEPS] = [9, 400, 16, 9, 10_000];
const FLOOD = "while :; do seq -f 'line %g of a log that never ends, 很长的日志' 100000; done";

const root = mkdtempSync(join(tmpdir(), "posy-bench-"));
const samples = new Map<string, number[]>();
const record = (name: string, value: number): unknown => samples.set(name, [...(samples.get(name) ?? []), value]);

let replies: Reply[] = [];
const model = await startModelServer(({ tools, userText, toolText }) => {
  const usage = { input: Math.round((userText.length + toolText.length) / 4) };
  return { usage, ...((tools.includes("bash") && replies.shift()) || { text: "Done." }) };
});
const bash = (command: string): Reply => ({ calls: [{ tool: "bash", args: { command } }] });

/** Resolves with the time at which these bytes reach the terminal. */
function arrival(window: TerminalWindow, wanted: string): Promise<number> {
  return new Promise((resolve) => {
    let tail = "";
    const stop = window.onOutput((data) => {
      tail = tail.slice(-wanted.length) + data;
      if (!tail.includes(wanted)) return;
      resolve(performance.now());
      stop();
    });
  });
}

async function timed(window: TerminalWindow, keys: string, wanted: string): Promise<number> {
  const [arriving, start] = [arrival(window, wanted), performance.now()];
  window.press(keys);
  return (await arriving) - start;
}

/** A shell waits on the terminal, so that the clock starts as Posy does. */
async function waiting(url: string, ...flags: string[]): Promise<{ window: TerminalWindow; pid: string }> {
  const posy = [process.execPath, POSY, "--base-url", url, "--model", "scripted", "--approve", "all", ...flags];
  const env = { PATH: "/usr/bin:/bin", HOME: root, POSY_HOME: join(root, "home") };
  const window = new TerminalWindow(["sh", "-c", 'echo "pid $$."; read _; exec "$@"', "sh", ...posy], {
    cwd: root,
    env,
  });
  await window.shows(/pid \d+\./);
  return { window, pid: /\d+/.exec(window.text)?.[0] ?? "" };
}

async function opened(url: string, ...flags: string[]): Promise<TerminalWindow> {
  const { window } = await waiting(url, ...flags);
  await timed(window, KEY.enter, "% context");
  return window;
}

async function startUp(name: string, ...flags: string[]): Promise<void> {
  const { window, pid } = await waiting(model.url(), ...flags);
  const [drawn, open, start] = [arrival(window, "Give a task"), arrival(window, "% context"), performance.now()];
  window.press(KEY.enter);
  record(`start to prompt, ${name} (ms)`, (await drawn) - start);
  await timed(window, "§", "§");
  record(`start to first key echoed, ${name} (ms)`, performance.now() - start);
  record(`start to room open and triage loaded, ${name} (ms)`, (await open) - start);
  await sleep(3000);
  record(`idle memory, ${name} (MB)`, Number(execFileSync("ps", ["-o", "rss=", "-p", pid])) / 1024);
  await window.close();
}

async function echo(name: string, window: TerminalWindow): Promise<void> {
  for (let key = 0; key < KEYS; key++) {
    if (key % 30 === 0) window.press(KEY.ctrl("u"));
    // A quick typist's gaps, log-normal around 110 ms, so that some keys arrive while the draft is being previewed.
    await sleep(110 * Math.exp(0.6 * probit((((key * 97) % KEYS) + 0.5) / KEYS)));
    const letter = String.fromCodePoint(0x5200 + key);
    record(`key echo, ${name} (ms)`, await timed(window, letter, letter));
  }
  await window.close();
}

async function longRoom(): Promise<void> {
  writeFileSync(join(root, "notes.txt"), "a line of a file\n".repeat(12));
  const calls = Array.from({ length: 49 }, () => ({ tool: "read", args: { path: "notes.txt" } }));
  const window = await opened(model.url(), "--room", "long");
  const steps = (): number =>
    readFileSync(join(root, "home/rooms/long/journal.jsonl"), "utf8").split(/"(?:call-ended|responded)"/).length;
  for (let task = 1; steps() <= STEPS; task++) {
    replies = [
      ...Array.from({ length: 10 }, () => ({ text: "Reading the **notes**.", calls })),
      { text: `Ended-${task}.` },
    ];
    await timed(window, `read the notes, part ${task}${KEY.enter}`, `Ended-${task}.`);
    model.requests.length = 0;
  }
  await window.close();
}

async function flooded(): Promise<void> {
  const window = await opened(model.url(), "--room", "long");
  replies = [bash(FLOOD)];
  await timed(window, `run the flood${KEY.enter}`, "│ line");
  await echo("output flooding, long room", window);
}

async function streamed(): Promise<void> {
  const piece =
    "Some **words** and `code` 和中文。\n\n```js\nconst a = 1;\n```\n\n- a point\n- another\n\n".match(/.{1,8}/gs) ??
    [];
  const server = createServer((_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    let sent = 0;
    const next = (): string =>
      JSON.stringify({ choices: [{ index: 0, delta: { content: piece[sent++ % piece.length] } }] });
    const timer = setInterval(() => response.write(`data: ${next()}\n\n`), 5);
    response.on("close", () => clearInterval(timer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const window = await opened(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
  await timed(window, `write a long essay${KEY.enter}`, "another");
  await echo("Markdown streaming", window);
  server.close().closeAllConnections();
}

async function remarks(): Promise<void> {
  const window = await opened(model.url());
  const enter = async (text: string, wanted: string): Promise<number> => {
    await timed(window, text, text);
    await sleep(150);
    return timed(window, KEY.enter, wanted);
  };
  for (let round = 0; round < REMARKS; round++) {
    replies = [bash(`echo first-$((${round})); sleep 60`), bash(`echo second-$((${round})); sleep 60`)];
    await enter(`build package ${round}`, `first-${round}`);
    record("Enter to status on the screen (ms)", await enter("how far along is it?", `task: build package ${round}`));
    const reader = round % 2 === 0 ? "rules" : "model";
    const took = await enter(REDIRECTS[reader], `second-${round}`);
    record(
      `Enter to a redirect's request at the model, read by triage's ${reader} (ms)`,
      (model.requests.at(-1)?.at ?? 0) - (performance.now() - took),
    );
    record("Enter to the new command's output on the screen (ms)", took);
    const stopped = 'Say "continue", or';
    if (round % 2 === 0) record("Enter to stopped on the screen (ms)", await enter("stop", stopped));
    else {
      await sleep(150);
      record("Esc to stopped on the screen (ms)", await timed(window, KEY.esc, stopped));
    }
  }
  await window.close();
}

async function pastes(): Promise<void> {
  const window = await opened(model.url());
  replies = [bash("echo built-$((1)); sleep 600")];
  await timed(window, `build the project${KEY.enter}`, "built-1");
  // In pieces, or it would be folded as a paste.
  for (let piece = 0; piece < 8; piece++)
    await timed(window, `${"a long paragraph, 很长的一段话。".repeat(20)}§${piece}`, `§${piece}`);
  for (const letter of "甲乙丙丁戊己庚辛壬")
    record("key echo, in a paragraph of 4,000 characters (ms)", await timed(window, letter, letter));
  window.press(KEY.ctrl("u"));
  const unmarked = `${PASTE.slice(0, 100_000)}\r`.replaceAll("\n", "\r");
  for (let round = 0; round < PASTES; round++) {
    record(
      "a 100 KB paste with no brackets, until it is in the editor (ms)",
      await timed(window, unmarked, "[paste #"),
    );
    await timed(window, `${KEY.ctrl("u")}cleared`, "cleared");
    window.press(KEY.ctrl("u"));
    await timed(window, "@main also, here is the log: ", "log:");
    record(
      "a 1 MB paste, until it is in the editor (ms)",
      await timed(window, `\x1b[200~${PASTE}\x1b[201~`, "[paste #"),
    );
    await sleep(150);
    record("Enter to that paste's receipt (ms)", await timed(window, KEY.enter, "→ main"));
    await timed(window, `/withdraw${KEY.enter}`, "withdrawn");
  }
  await window.close();
}

try {
  for (let run = 0; run < STARTS; run++) await startUp("new room");
  await remarks();
  await pastes();
  await streamed();
  await longRoom();
  for (let run = 0; run < 3; run++) await startUp("long room", "--room", "long");
  await flooded();
} finally {
  await model.close();
  rmSync(root, { recursive: true, force: true });
}

const figures = (values: number[]): object => ({
  n: values.length,
  median: Number(quantile(values, 0.5).toFixed(1)),
  p99: values.length >= 100 ? Number(quantile(values, 0.99).toFixed(1)) : "",
  max: Number(Math.max(...values).toFixed(1)),
});
console.log(`The long room has ${STEPS} steps.`);
console.table(Object.fromEntries([...samples].map(([name, values]) => [name, figures(values)])));
