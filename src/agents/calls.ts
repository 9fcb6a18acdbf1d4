import { setTimeout as sleep } from "node:timers/promises";
import type { AgentContext } from "../protocol/agent.ts";
import type { CommandProcesses, Ended } from "./commands.ts";
import { stillRuns } from "./failures.ts";
import { type Call, OpenCall, type Outcome } from "./open-call.ts";

const JOB_POLL_MS = 500;
/** How long an agent gets to end a job that only it can reach. */
const JOB_END_MS = 2500;

export interface Ending {
  failed?: boolean;
  text?: string;
  diff?: string;
  /** The agent says that the command lives on. */
  background?: boolean;
}

/** An agent's calls, whichever protocol tells of them. Each that starts gets its result, on every path. */
export class Calls {
  readonly #context: AgentContext;
  readonly #processes: CommandProcesses;
  readonly #local: boolean;
  readonly #open = new Map<string, OpenCall>();
  /** Each answers one waiting `ask` with no. */
  readonly #refusals: (() => void)[] = [];
  #cancelled = false;

  constructor(context: AgentContext, processes: CommandProcesses, local = false) {
    this.#context = context;
    this.#processes = processes;
    this.#local = local;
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
    if (!this.has(call.id)) this.#context.report({ type: "call", call: this.#add(call).call });
  }

  async ask(call: Call): Promise<boolean> {
    if (this.#cancelled) return false;
    const open = this.#add(call);
    open.state = "asking";
    const allowed = await new Promise<boolean>((resolve) => {
      this.#refusals.push(() => resolve(false));
      this.#context.ask(open.call).then(resolve, () => resolve(false));
    });
    if (allowed) open.state = "running";
    else this.#forget(open);
    return allowed && !this.#cancelled;
  }

  output(id: string, text: string, whole: boolean): void {
    const open = this.#open.get(id);
    // What follows a cancel is the agent's note to its model, not the command's output.
    if (!this.#cancelled || open?.state === "job") open?.print(text, whole);
  }

  finish(id: string, ending: Ending): void {
    const open = this.#open.get(id);
    if (!open) return;
    const isCommand = open.command !== undefined && open.state === "running";
    // Its result waits until its processes are known to be dead.
    if (open.state === "dying" || (isCommand && this.#cancelled)) open.confirmed = true;
    else if (!(isCommand && ending.background && !ending.failed && this.#keepAsJob(open, !this.#local))) {
      if (isCommand) this.#processes.spareDaemons();
      this.#close(open, ending.failed ? "failed" : "done", ending);
    }
  }

  /**
   * Call it before the agent is told, while the commands' processes still have their parents. It returns a way to end
   * those and any that the commands have started since.
   */
  cancel(): () => Promise<Ended> {
    this.#cancelled = true;
    for (const refuse of this.#refusals.splice(0)) refuse();
    const commands = (): string[] => this.#in("running").flatMap(({ command }) => command ?? []);
    const seen = this.#processes.of(commands());
    return async () => {
      seen.push(...this.#processes.of(commands()));
      return { found: seen.length > 0, survivors: await this.#processes.end(seen) };
    };
  }

  /** Settles the calls that the agent has left open. `ended` is what became of their processes, after a cancel. */
  endTurn(ended?: Ended): void {
    for (const refuse of this.#refusals.splice(0)) refuse();
    for (const open of this.#in("running")) {
      if (ended) this.#closeEnded(open, ended);
      else if (!this.#keepAsJob(open, false)) this.#close(open, "done");
    }
  }

  /** `endAll` asks the agent to end all its jobs, which serves once no other is to live. */
  async endJob(id: string, endAll?: () => void): Promise<void> {
    const open = this.#open.get(id);
    if (open?.state !== "job") return;
    open.state = "dying";
    clearInterval(open.poll);
    const found = open.poll !== undefined;
    const survivors = await this.#processes.end(this.#processes.ofJob(id));
    if (!found && endAll && this.#in("job").length === 0) {
      endAll();
      for (let waited = 0; !open.confirmed && waited < JOB_END_MS; waited += 10) await sleep(10);
    }
    if (this.has(id)) this.#closeEnded(open, { found, survivors });
  }

  /** Ends a command that the agent has started outside any turn. */
  endUnbidden(command: string): void {
    void this.#processes.end(this.#processes.of([command]));
  }

  /** The agent is gone, and that is reported instead. */
  abandon(): void {
    for (const open of this.#open.values()) this.#forget(open);
  }

  #in(state: OpenCall["state"]): OpenCall[] {
    return [...this.#open.values()].filter((open) => open.state === state);
  }

  #add(call: Call): OpenCall {
    const open = new OpenCall(call, (report) => this.#context.report(report));
    this.#open.set(call.id, open);
    return open;
  }

  /** `unseen`: even if its processes cannot be found, as on another machine. */
  #keepAsJob(open: OpenCall, unseen: boolean): boolean {
    const { id } = open.call;
    const found = open.command !== undefined && this.#processes.keep(id, open.command);
    if (!found && !unseen) return false;
    const closeIfOver = (): unknown => this.#processes.ofJob(id).length === 0 && this.#close(open, "done");
    if (found) open.poll = setInterval(closeIfOver, JOB_POLL_MS);
    open.state = "job";
    open.result("backgrounded");
    return true;
  }

  /** If there is any doubt that it has ended, the user is told so too. */
  #closeEnded(open: OpenCall, ended: Ended): void {
    const note = open.command === undefined ? undefined : stillRuns(open.call.title, ended, open.confirmed);
    if (note) this.#context.report({ type: "news", text: note });
    this.#close(open, "interrupted", { note });
  }

  #close(open: OpenCall, outcome: Outcome, details?: Ending & { note?: string }): void {
    this.#forget(open);
    open.result(outcome, details);
  }

  #forget(open: OpenCall): void {
    open.stop();
    this.#open.delete(open.call.id);
  }
}
