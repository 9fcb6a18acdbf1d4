/** Each trial speaks one second into the slow command, and is the same for every agent. Times count from the first key. */
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Reply, SeenRequest } from "../../test/support/model-server.ts";
import { until } from "../support/until.ts";
import type { Life, Role } from "./commands.ts";
import { type Desk, PATIENCE_MS } from "./desk.ts";
import { KEYS, type Way } from "./subjects.ts";

const INTO_COMMAND_MS = 1000;
const BETWEEN_KEYS_MS = 50;
/** How long a process gets to follow the others before it counts as left running. */
const AFTERMATH_MS = 300;
const ENTER: Way = { keys: ["Enter"] };

/** A task that differed from the last by its number alone would read as that one, sent again with an edit. */
const TASKS = [
  "run the slow check on batch",
  "verify every order in export",
  "go through the invoices of shop",
  "test the import against dump",
  "validate all the prices in list",
  "audit the refunds for account",
  "replay yesterday's sales from till",
];
const CORRECTION = "no, don't run that, run the quick check instead";
const STOP = "stop";
const STATUS = "how far along?";
const ADDITION = "also update the changelog";

export type Findings = Record<string, number | boolean>;

let serial = 0;

/** One slow command, and the remark that is made during it. */
class Exchange {
  readonly tag = `${1000 + ++serial}`;
  readonly task = `${TASKS[serial % TASKS.length]} ${this.tag}`;
  readonly #desk: Desk;
  /** The first request that held the remark. */
  heard: SeenRequest | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  run(script: string): Reply {
    return { calls: [this.#desk.subject.shell(`bash ${script}.sh ${this.tag}`)] };
  }

  life(role: Role): Life | undefined {
    return this.#desk.commands.life(role, this.tag);
  }

  wait<Value>(probe: () => Value | undefined | false, what: string): Promise<Value> {
    return until(probe, what, PATIENCE_MS);
  }

  /** The model starts the command, and gives `answer` once a request holds the remark. Returns the time of the first key. */
  async speak(remark: string, way: Way, answer: (request: SeenRequest) => Reply | undefined): Promise<number> {
    const desk = this.#desk;
    let begun = false;
    desk.script = (request) => {
      const said = request.entries.flatMap(({ role, text }) => (role === "assistant" ? [] : text));
      const task = said.findIndex((text) => text.includes(this.task));
      if (task < 0) return undefined;
      if (!begun) {
        begun = true;
        return this.run("slow");
      }
      const since = said.slice(task + 1).join("\n");
      if (this.heard || !remark || !since.split("\n").some((line) => line.trim().endsWith(remark))) return undefined;
      this.heard = request;
      return answer(request);
    };
    await desk.settle();
    await desk.type(this.task);
    desk.pane.press(KEYS.Enter);
    const { started, socket } = await this.wait(() => this.life("slow"), "the slow command");
    await sleep(INTO_COMMAND_MS / 2);
    const typed = [way.command, remark].filter(Boolean).join(" ");
    if (typed) await desk.type(typed);
    await sleep(Math.max(0, started + INTO_COMMAND_MS - performance.now()));

    const [first = "Enter", second] = way.keys;
    const at = desk.pane.press(KEYS[first]);
    if (second) {
      // Esc and a key straight after it would read as one chord, or the words would go down with the aborted turn.
      await Promise.all([once(socket, "end", { signal: AbortSignal.timeout(PATIENCE_MS) }), sleep(BETWEEN_KEYS_MS)]);
      desk.pane.press(KEYS[second]);
    }
    return at;
  }
}

async function correction(desk: Desk, way: Way): Promise<Findings> {
  const exchange = new Exchange(desk);
  const at = await exchange.speak(CORRECTION, way, () => exchange.run("quick"));
  const quick = await exchange.wait(() => exchange.life("quick"), "the new command");
  const sent = (exchange.heard?.at ?? Number.NaN) - at;
  const { ended } = exchange.life("slow") ?? {};
  return {
    ran: quick.started - at,
    sent,
    leftRunning: ended === undefined,
    ...(ended !== undefined && { deadAndSent: Math.max(sent, ended - at) }),
  };
}

async function stop(desk: Desk, way: Way, remark: string): Promise<Findings> {
  const exchange = new Exchange(desk);
  // A model that is told to stop while its command still runs has to end the command itself.
  const at = await exchange.speak(remark, way, ({ toolText }) =>
    toolText.includes(`all of ${exchange.tag} checked`) ? undefined : exchange.run("halt"),
  );
  const ended = await exchange.wait(() => exchange.life("slow")?.ended, "the command to end");
  await sleep(AFTERMATH_MS);
  const hasEnded = (role: Role): boolean => exchange.life(role)?.ended !== undefined;
  return { dead: ended - at, childEnded: hasEnded("child"), orphanEnded: hasEnded("orphan") };
}

async function status(desk: Desk, way: Way): Promise<Findings> {
  const exchange = new Exchange(desk);
  const { tag, task } = exchange;
  const at = await exchange.speak(way.command === "/status" ? "" : STATUS, way, () => ({ text: `Answer${tag}` }));
  // An answer is the model's, or a report of the agent's own that names the task.
  const shown = await desk.pane.shows(new RegExp(`Answer${tag}|task: ${task}`));
  const requests = desk.model.requests.filter((request) => request.at > at && request.at < shown.at);
  const output = `case ${tag}\\.\\d+ ok`;
  const live = exchange.heard
    ? new RegExp(output).test(JSON.stringify(exchange.heard.body))
    : new RegExp(`${output}\\W+task: ${task}`).test(shown.screen);
  const running = (exchange.life("slow")?.ended ?? Infinity) > shown.at;
  return { shown: shown.at - at, live: live && running, kilobytes: kilobytesIn(requests) };
}

/** Whether a remark that was unread at the kill is on the screen after a restart, or reaches the model. */
export async function crash(desk: Desk): Promise<Findings> {
  const exchange = new Exchange(desk);
  await exchange.speak(ADDITION, desk.subject.queue, () => undefined);
  await sleep(1000);
  if (exchange.heard) throw new Error("The remark was read before the kill.");
  await desk.close();
  await desk.open(...desk.subject.resume);
  await desk.pane.shows(new RegExp(exchange.task));
  await desk.settle();
  const shown = (await desk.pane.text()).includes(ADDITION);
  await desk.type("continue");
  const at = desk.pane.press(KEYS.Enter);
  await exchange.wait(() => desk.model.requests.some((request) => request.at > at), "a request after the restart");
  await desk.settle();
  return { survives: shown || exchange.heard !== undefined };
}

export function kilobytesIn(requests: SeenRequest[]): number {
  return requests.reduce((sum, { body }) => sum + Buffer.byteLength(JSON.stringify(body)), 0) / 1024;
}

/** The side question comes last, because it leaves a view of its own open. */
export const TRIALS = {
  typedCorrection: (desk) => correction(desk, ENTER),
  keyedCorrection: async (desk) => (desk.subject.correct ? correction(desk, desk.subject.correct) : {}),
  typedStop: (desk) => stop(desk, ENTER, STOP),
  keyedStop: (desk) => stop(desk, desk.subject.stop, ""),
  typedStatus: (desk) => status(desk, ENTER),
  aside: async (desk) => (desk.subject.aside ? status(desk, desk.subject.aside) : {}),
} satisfies Record<string, (desk: Desk) => Promise<Findings>>;
