import { availableParallelism, cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { chunk, sum } from "simple-statistics";
import { type Laboratory, type Plan, prepare, type Result, type Trial } from "./trial.ts";

const STAGGER_MS = 250;
/** Posy warms its model client up just after it is ready. */
const SETTLE_MS = 700;

export interface Played {
  results: Result[];
  /** The share of the machine's processor time that was in use while scenarios played. */
  busy: number;
}

function processorTime(): { idle: number; all: number } {
  const times = cpus().map((cpu) => cpu.times);
  return { idle: sum(times.map(({ idle }) => idle)), all: sum(times.flatMap((time) => Object.values(time))) };
}

/** Starting and closing rooms is the heavy work, so none of it goes on while a scenario plays. */
export async function playInWaves(plans: Plan[], overlap: number, lab: Laboratory): Promise<Played> {
  const results: Result[] = [];
  const spent = { idle: 0, all: 0 };
  for (const wave of chunk(plans, overlap)) {
    const trials: Trial[] = [];
    try {
      for (const some of chunk(wave, 2 * availableParallelism()))
        trials.push(...(await Promise.all(some.map((plan) => prepare(plan, lab)))));
      await sleep(SETTLE_MS);
      const before = processorTime();
      const playing = trials.map((trial, place) => sleep(place * STAGGER_MS).then(trial.play));
      results.push(...(await Promise.all(playing)));
      const after = processorTime();
      spent.idle += after.idle - before.idle;
      spent.all += after.all - before.all;
    } finally {
      await Promise.all(trials.map((trial) => trial.close()));
    }
    console.error(`${results.length} of ${plans.length} runs played, ${Math.round(process.uptime())} s in`);
  }
  return { results, busy: 1 - spent.idle / spent.all };
}
