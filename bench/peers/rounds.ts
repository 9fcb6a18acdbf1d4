/** The comparison itself, which main.ts starts where there is no network but loopback. One trial runs at a time. */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isIsolated } from "../../test/peers/harness.ts";
import { machine } from "../support/markdown.ts";
import { Commands, SLOW_MS } from "./commands.ts";
import { Desk, REPLY_MS } from "./desk.ts";
import { installed } from "./installed.ts";
import { readOptions } from "./options.ts";
import { megabytesHeld } from "./processes.ts";
import { report, type Samples } from "./report.ts";
import { SUBJECTS, type SubjectName } from "./subjects.ts";
import { Tmux } from "./tmux.ts";
import { crash, type Findings, kilobytesIn, TRIALS } from "./trials.ts";

const IDLE_MS = 2000;

if (!isIsolated()) throw new Error("Start this with `npm run bench:peers`.");
const { agents, runs, slowRuns, screens } = readOptions();
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "posy-terminals-")));
const [tmux, commands] = [new Tmux(scratch), new Commands()];
const desks = agents.map((name) => ({ name, desk: new Desk(SUBJECTS[name], join(scratch, name), tmux, commands) }));
const samples: Samples = new Map(agents.map((name) => [name, new Map()]));

function record(name: SubjectName, trial: string, findings: Findings): void {
  const own = samples.get(name);
  for (const [finding, value] of Object.entries(findings))
    own?.set(`${trial}.${finding}`, [...(own.get(`${trial}.${finding}`) ?? []), value]);
}

/** A trial that breaks off is counted and shown, and the next one gets a fresh start. */
async function attempt(name: SubjectName, desk: Desk, trial: string, run: () => Promise<Findings>): Promise<void> {
  const screen = (): Promise<string> => desk.pane.text().then((text) => text.replace(/\n{2,}/g, "\n"), String);
  try {
    const findings = await run();
    record(name, trial, findings);
    if (trial === "typedCorrection" && !desk.subject.correct) record(name, "keyedCorrection", findings);
    if (screens) console.error(`--- ${name}, ${trial}: ${JSON.stringify(findings)}\n${await screen()}`);
  } catch (error) {
    record(name, trial, { failed: true });
    console.error(`--- ${name}, ${trial} failed: ${error} ${desk.model.violations.join(" ")}\n${await screen()}`);
    process.exitCode = 1;
    await desk.close();
  }
  commands.release();
  desk.stir();
}

/** Such a trial measures the command's length, and repeating it shows nothing new. */
function hasWaitedEnough(name: SubjectName, trial: string): boolean {
  const times = ["ran", "dead", "shown"].flatMap((finding) => samples.get(name)?.get(`${trial}.${finding}`) ?? []);
  return times.length >= slowRuns && times.every((time) => Number(time) > SLOW_MS * 0.75);
}

async function round(number: number): Promise<void> {
  const order = [...desks.slice(number % desks.length), ...desks.slice(0, number % desks.length)];
  for (const { name, desk } of order) {
    await attempt(name, desk, "start", async () => ({ prompt: await desk.open() }));
    await desk.settle();
  }
  await sleep(IDLE_MS);
  for (const { name, desk } of order) if (desk.isOpen) record(name, "start", { megabytes: megabytesHeld(desk.home) });
  for (const [trial, run] of Object.entries(TRIALS)) {
    for (const { name, desk } of order.filter(({ name }) => !hasWaitedEnough(name, trial))) {
      await attempt(name, desk, trial, async () => {
        if (!desk.isOpen) await desk.open();
        return run(desk);
      });
    }
  }
  for (const { desk } of order) await desk.close();
  console.error(`round ${number + 1} of ${runs} done, ${Math.round(process.uptime())} s in`);
}

try {
  await commands.listen();
  // This comes first, so that no timed start pays for an agent's first run in a new HOME.
  for (const { name, desk } of desks) {
    await desk.furnish();
    await attempt(name, desk, "crash", async () => {
      await desk.open(...(desk.subject.first ?? []));
      return crash(desk);
    });
    const first = desk.model.requests.find(desk.subject.isStep);
    if (first) record(name, "first", { kilobytes: kilobytesIn([first]) });
    await desk.close();
  }
  for (let number = 0; number < runs; number++) await round(number);
} finally {
  for (const { desk } of desks) await desk.close().then(() => desk.model?.close());
  commands.close();
  await tmux.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

const versions = new Map<SubjectName, string>();
for (const name of agents) {
  const { version, megabytes } = installed(name);
  versions.set(name, version);
  record(name, "package", { megabytes });
}
const method =
  `The model is scripted, and takes ${REPLY_MS} ms a reply. Each remark is sent 1 s into a command of ${SLOW_MS / 1000} s, ` +
  `and times count from the first key. ${machine()}. Figures are medians of ${runs} runs with their range, ` +
  `or of ${Math.min(runs, slowRuns)} where the agent waits the command out.`;
console.log(["## Beside the peers: scripted model", method, ...report(samples, versions)].join("\n\n"));
