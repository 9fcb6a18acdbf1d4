import { CoreRoom } from "../support/core-room.ts";
import { Checks } from "./checks.ts";
import { dice, MOVES, MOVES_WITH_AGENTS } from "./moves.ts";

const MOVES_PER_SEED = 70;
const MOST_CLOSING_ROUNDS = 300;

export interface Failure {
  rule: string;
  script: string[];
}

/** Lets the world answer all that it owes, with a user who approves everything and says "continue". */
function windDown(room: CoreRoom) {
  room.prompt = true;
  room.feed({ type: "leave" });
  for (let round = 0; round < MOST_CLOSING_ROUNDS; round++) {
    room.wait(6000);
    room.send({ type: "continue" });
    if (room.state.idle && room.state.calls.size === 0) return;
    for (const agent of [...room.agents.values()]) {
      if (!agent.started) agent.ready();
      if (agent.frozen) continue;
      agent.read();
      for (const [id, phase] of [...agent.calls]) if (phase !== "asking") agent.end(id);
      if (agent.prompting) agent.finish();
    }
    for (const [step] of [...room.requests]) room.respond(step, "Done.");
    for (const [step, { frozen, aborted }] of [...room.running]) if (aborted || !frozen) room.end(step);
  }
}

/** Each number is a move's own seed, so taking one away leaves the others much as they were. */
function play(moves: number[], withAgents: boolean): Failure | undefined {
  const room = new CoreRoom({ approve: "edits" });
  const checks = new Checks(room);
  const script: string[] = [];
  room.prompt = false;
  if (withAgents) room.send({ type: "hire", name: "main", agent: "outsider" });
  try {
    for (const seed of moves) {
      const roller = dice(seed);
      const move = roller.pick(withAgents ? MOVES_WITH_AGENTS : MOVES);
      script.push(`${move.name}, during which:`);
      const line = move(room, roller, checks);
      script.splice(-1, 1, ...(line ? [line] : []));
    }
    script.push("the user says continue, and everything is answered");
    windDown(room);
    checks.everythingIsSettled();
    return undefined;
  } catch (error) {
    const events = room.journal
      .slice(-12)
      .map(({ at, ...event }) => `  ${JSON.stringify(event).replaceAll('"', "").slice(0, 240)}`);
    return { rule: (error as Error).message, script: [...script, ...events] };
  }
}

/** Plays one seed. A failure comes back shrunk to the moves that it needs. */
export function simulate(seed: number): Failure | undefined {
  const { roll } = dice(seed);
  let moves = Array.from({ length: MOVES_PER_SEED }, () => roll(2 ** 30));
  const withAgents = seed % 3 === 0;
  let failure = play(moves, withAgents);
  const rule = failure?.rule.split(":")[0];
  for (let before = Number.POSITIVE_INFINITY; rule !== undefined && moves.length < before; ) {
    before = moves.length;
    for (let index = moves.length - 1; index >= 0; index--) {
      const shorter = play(moves.toSpliced(index, 1), withAgents);
      if (shorter?.rule.startsWith(rule)) [moves, failure] = [moves.toSpliced(index, 1), shorter];
    }
  }
  return failure;
}

/** The first failure among `count` seeds, as text to read. */
export function firstFailure(from: number, count: number): string | undefined {
  for (let seed = from; seed < from + count; seed++) {
    const failure = simulate(seed);
    if (failure) return [`Seed ${seed} breaks the rule "${failure.rule}":`, ...failure.script].join("\n");
  }
  return undefined;
}
