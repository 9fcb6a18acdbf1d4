import { setTimeout as sleep } from "node:timers/promises";
import type { AgentMessage, AgentSession } from "../protocol/agent.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Usage } from "../protocol/model.ts";
import type { Ended } from "./commands.ts";
import type { Driver, Surroundings } from "./driver.ts";
import { hung, ignoredCancel, SignedOut } from "./failures.ts";

export interface Patience {
  startMs: number;
  cancelMs: number;
  /** This much silence in a turn earns a ping, and as much again with no answer means that it hangs. */
  silenceMs: number;
}

export const PATIENCE: Patience = { startMs: 60_000, cancelMs: 3000, silenceMs: 60_000 };

/** An agent that ends its own command tells its model why, so it gets a head start. */
const HEAD_START_MS = 100;

/** Makes a driver keep the port's promises, whatever the agent does: a cancelled turn ends, and its commands too. */
export function sessionOf(driver: Driver, around: Surroundings, patience: Patience): AgentSession {
  const { launch, context, agent, calls } = around;
  let turn: { over: Promise<unknown>; cleared?: Promise<() => Promise<Ended>> } | undefined;

  agent.life.addEventListener("abort", () => {
    calls.abandon();
    if (!context.signal.aborted) context.report({ type: "gone", reason: messageOf(agent.life.reason) });
  });

  async function prompt(message: AgentMessage): Promise<Usage | undefined> {
    calls.beginTurn();
    const answer = agent.unlessEnded(driver.run(message));
    turn = { over: answer.catch(() => {}) };
    const pulse = watchPulse();
    await turn.over;
    clearInterval(pulse);
    const { cleared } = turn;
    turn = undefined;
    // Once more, for a command that started as the cancel was on its way.
    const ended = cleared && (await (await cleared)());
    calls.endTurn(ended);
    return answer.catch((error) => {
      // Some agents answer a cancel with an error.
      if (cleared && !agent.life.aborted) return undefined;
      // Started anew, it will find the sign-in that the user makes meanwhile.
      if (error instanceof SignedOut) agent.end(error.message);
      throw error;
    });
  }

  function cancel(): void {
    if (!turn || turn.cleared) return;
    driver.flush?.();
    const endCommands = calls.cancel();
    driver.abort();
    agent.freeze(false);
    const deadline = setTimeout(() => agent.end(ignoredCancel(launch, patience.cancelMs)), patience.cancelMs);
    void turn.over.then(() => clearTimeout(deadline));
    turn.cleared = Promise.race([turn.over, sleep(HEAD_START_MS)])
      .then(endCommands)
      .then(() => endCommands);
  }

  function watchPulse(): NodeJS.Timeout | undefined {
    let heard = agent.heard;
    let pinged = false;
    const check = (): void => {
      const silent = agent.heard === heard && !agent.frozen;
      if (silent && pinged) agent.end(hung(launch));
      else if (silent) driver.ping?.();
      [heard, pinged] = [agent.heard, silent];
    };
    return driver.ping && setInterval(check, patience.silenceMs);
  }

  return {
    id: driver.id,
    liveOutput: driver.liveOutput,
    prompt,
    cancel,
    steer: driver.steer && ((message) => turn && !turn.cleared && driver.steer?.(message)),
    endJob: (id) => void calls.endJob(id, turn && !turn.cleared ? undefined : driver.endJobs),
    freeze: launch.local ? (frozen) => agent.freeze(frozen) : undefined,
  };
}
