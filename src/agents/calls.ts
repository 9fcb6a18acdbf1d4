import type { AgentCall, AgentContext, AgentReport } from "../protocol/agent.ts";
import { clipMiddle } from "../protocol/text.ts";
import { clean, endOf } from "../tools/output/clean.ts";
import { type Throttle, throttle } from "../tools/output/throttle.ts";
import type { ProcessEntry } from "../tools/process/table.ts";
import { PrintedProgress } from "../tools/progress/printed.ts";
import type { CommandProcesses, Ended } from "./commands.ts";
import { stillRuns } from "./failures.ts";

const TAIL_LENGTH = 4000;
const RESULT_LENGTH = 16_000;
const OUTPUT_INTERVAL_MS = 50;
const JOB_POLL_MS = 500;

export interface Call extends AgentCall {
  /** If it runs processes: the nearest thing to their command line that the agent has told. */
  command?: string;
}

export interface Ending {
  failed?: boolean;
  /** In place of its output. */
  text?: string;
  diff?: string;
  /** The agent says that the command lives on. */
  background?: boolean;
}

interface Open {
  /** The agent's id for it. `call` has the one that Posy knows, which differs if it was asked about twice. */
  key: string;
  call: Call;
  state: "asking" | "running" | "job";
  tail: string;
  progress: PrintedProgress;
  output: Throttle;
  /** After a cancel, the agent has said that the call is over. */
  confirmed?: boolean;
  poll?: NodeJS.Timeout;
}

type Outcome = Extract<AgentReport, { type: "result" }>["outcome"];

/** An agent's calls, whichever protocol tells of them. Each that starts gets its result, on every path. */
export class Calls {
  readonly #context: AgentContext;
  readonly #processes: CommandProcesses;
  readonly #local: boolean;
  readonly #open = new Map<string, Open>();
  /** Each answers one waiting `ask` with no. */
  readonly #refusals = new Set<() => void>();
  #cancelled = false;

  constructor(context: AgentContext, processes: CommandProcesses, local = false) {
    this.#local = local;
    this.#context = context;
    this.#processes = processes;
  }

  get cancelled(): boolean {
    return this.#cancelled;
  }

  has(id: string): boolean {
    return this.#open.has(id);
  }

  beginTurn(): void {
    this.#cancelled = false;
    this.#processes.beginTurn();
  }

  start(call: Call): void {
    if (this.has(call.id)) return;
    this.#add(call, "running");
    this.#context.report({ type: "call", call: shown(call) });
  }

  async ask(call: Call): Promise<boolean> {
    if (this.#cancelled) return false;
    const begun = this.#open.get(call.id);
    // As when a command has met its sandbox, and is to be run again outside it.
    if (begun) this.#close(begun, "interrupted", { text: "It needs leave to go on." });
    const open = this.#add(call, "asking", begun && `${begun.call.id}+`);
    const allowed = await new Promise<boolean>((resolve) => {
      this.#refusals.add(() => resolve(false));
      this.#context.ask(shown(open.call)).then(resolve, () => resolve(false));
    });
    if (allowed) open.state = "running";
    else this.#forget(open);
    return allowed && !this.#cancelled;
  }

  /** `whole` output stands in for all that came before. */
  output(id: string, text: string, whole: boolean): void {
    const open = this.#open.get(id);
    // What follows a cancel is the agent's note to its model, not the command's output.
    if (!open || (this.#cancelled && open.state !== "job")) return;
    const seenUpTo = whole && open.tail ? text.lastIndexOf(open.tail) : -1;
    open.progress.read(seenUpTo < 0 ? text.slice(-TAIL_LENGTH) : text.slice(seenUpTo + open.tail.length));
    open.tail = endOf(whole ? text : open.tail + text, TAIL_LENGTH);
    open.output.poke();
  }

  finish(id: string, ending: Ending): void {
    const open = this.#open.get(id);
    if (!open) return;
    const isCommand = open.call.command !== undefined && open.state === "running";
    // Its result waits until its processes are known to be dead.
    if (isCommand && this.#cancelled) open.confirmed = true;
    else if (isCommand && ending.background && !ending.failed && this.#keepAsJob(open, !this.#local)) return;
    else {
      if (isCommand) this.#processes.spareDaemons();
      this.#close(open, ending.failed ? "failed" : "done", ending);
    }
  }

  /** Call it before the agent is told, while the commands' processes still have their parents. */
  cancel(): () => Promise<Ended> {
    this.#cancelled = true;
    for (const refuse of this.#refusals) refuse();
    this.#refusals.clear();
    const commands = (): string[] => this.#running().flatMap(({ call }) => call.command ?? []);
    const seen: ProcessEntry[] = this.#processes.of(commands());
    return async () => {
      seen.push(...this.#processes.of(commands()));
      return { found: seen.length > 0, survivors: await this.#processes.end(seen) };
    };
  }

  /** Settles the calls that the agent has left open. `ended` is what became of their processes, after a cancel. */
  endTurn(ended?: Ended): void {
    for (const refuse of this.#refusals) refuse();
    this.#refusals.clear();
    for (const open of this.#running()) {
      if (!ended && this.#keepAsJob(open, false)) continue;
      this.#close(open, ended ? "interrupted" : "done", { text: ended && this.#leftBehind(open, ended) });
    }
  }

  async endJob(id: string): Promise<void> {
    const open = [...this.#open.values()].find(({ call }) => call.id === id);
    if (!open) return;
    // Or else the agent's own word of its death would be taken for a failure.
    this.#forget(open);
    const survivors = await this.#processes.end(this.#processes.ofJob(id));
    this.#close(open, "interrupted", { text: this.#leftBehind(open, { found: open.poll !== undefined, survivors }) });
  }

  /** The agent is gone, and that is reported instead. */
  abandon(): void {
    for (const open of this.#open.values()) this.#forget(open);
  }

  #running(): Open[] {
    return [...this.#open.values()].filter(({ state }) => state === "running");
  }

  #add(call: Call, state: Open["state"], id = call.id): Open {
    const report = (): void =>
      this.#context.report({ type: "output", id, tail: clean(open.tail), progress: open.progress.fraction });
    const progress = new PrintedProgress(call.command ?? "");
    const open: Open = {
      key: call.id,
      call: { ...call, id },
      state,
      tail: "",
      progress,
      output: throttle(report, OUTPUT_INTERVAL_MS),
    };
    this.#open.set(call.id, open);
    return open;
  }

  /** `unseen`: even if its processes cannot be found, as on another machine. */
  #keepAsJob(open: Open, unseen: boolean): boolean {
    const { id, command } = open.call;
    const found = command !== undefined && this.#processes.keep(id, command);
    if (!found && !unseen) return false;
    open.state = "job";
    if (found)
      open.poll = setInterval(
        () => this.#processes.ofJob(id).length === 0 && this.#close(open, "done", {}),
        JOB_POLL_MS,
      );
    this.#context.report({ type: "result", id, outcome: "backgrounded", text: clean(open.tail) });
    return true;
  }

  /** Its output, and if there is any doubt that it has ended, a plain word to the user too. */
  #leftBehind(open: Open, ended: Ended): string {
    const text = open.call.command === undefined ? undefined : stillRuns(open.call.title, ended, open.confirmed);
    if (text) this.#context.report({ type: "news", text });
    return [clean(open.tail).trimEnd(), text].filter(Boolean).join("\n");
  }

  #forget(open: Open): void {
    open.output.finish();
    clearInterval(open.poll);
    this.#open.delete(open.key);
  }

  #close(open: Open, outcome: Outcome, { text, diff }: Ending): void {
    this.#forget(open);
    const result = clean(clipMiddle(text || open.tail, RESULT_LENGTH));
    this.#context.report({ type: "result", id: open.call.id, outcome, text: result, diff });
  }
}

function shown({ command: _, ...call }: Call): AgentCall {
  return call;
}
