import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { Command } from "../../src/protocol/commands.ts";
import type { RoomEvent } from "../../src/protocol/events.ts";
import { until } from "./until.ts";

export const POSY = fileURLToPath(new URL("../../dist/posy.js", import.meta.url));

/** Epoch milliseconds, with a fraction. */
export const now = (): number => performance.timeOrigin + performance.now();

/** An event, and when it reached the client. */
export type Heard = (RoomEvent | { type: "ready" }) & { arrived: number };
export type HeardOf<Type extends Heard["type"]> = Extract<Heard, { type: Type }>;

export interface Launch {
  flags: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** How long any one wait may take. */
  patienceMs?: number;
}

/** The built `posy rpc`, as its client sees it. */
export class PosyRpc {
  readonly events: Heard[] = [];
  readonly patienceMs: number;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<unknown>;
  /** Set once the process has ended. */
  ending: string | undefined;

  constructor({ flags, cwd, env, patienceMs = 120_000 }: Launch) {
    this.patienceMs = patienceMs;
    this.#child = spawn(process.execPath, [POSY, "rpc", ...flags], { cwd, env });
    let errors = "";
    this.#child.stderr.on("data", (chunk) => (errors += chunk));
    this.#child.stdin.on("error", () => {});
    createInterface(this.#child.stdout).on("line", (line) => {
      const arrived = now();
      this.events.push({ ...JSON.parse(line), arrived });
    });
    this.#closed = once(this.#child, "close").then(([status, signal]) => {
      this.ending = `Posy ended (${signal ?? status}). ${errors}`.trim();
    });
  }

  get pid(): number {
    return this.#child.pid ?? 0;
  }

  /** Returns the time of sending. */
  send(command: Command): number {
    const [line, at] = [`${JSON.stringify(command)}\n`, now()];
    this.#child.stdin.write(line);
    return at;
  }

  all<Type extends Heard["type"]>(type: Type): HeardOf<Type>[] {
    return this.events.filter((event): event is HeardOf<Type> => event.type === type);
  }

  /** The first such event, whether it has come already or is yet to. */
  event<Type extends Heard["type"]>(type: Type, fits = (_: HeardOf<Type>) => true): Promise<HeardOf<Type>> {
    return this.until(() => this.all(type).find(fits), `a "${type}" event`);
  }

  until<Value>(probe: () => Value | undefined | false, what: string): Promise<Value> {
    const unlessEnded = (): Value | undefined | false => {
      const value = probe();
      if (!value && this.ending) throw new Error(this.ending);
      return value;
    };
    return until(unlessEnded, what, this.patienceMs);
  }

  async close(): Promise<void> {
    this.#child.kill();
    await this.#closed;
  }
}
