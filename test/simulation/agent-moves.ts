import { command } from "../support/core-room.ts";
import type { Move } from "./moves.ts";

export const hire: Move = (room, { pick }) => {
  const [name, agent] = [pick(["main", "alice"]), pick(["outsider", "outsider", "outsider", "posy"])];
  room.send({ type: "hire", name, agent });
  return `hire ${name} as ${agent}`;
};

/** An outside agent does whatever it might do next, well behaved or not. */
export const agentActs: Move = (room, { pick, chance, roll }) => {
  const [name, agent] = pick([...room.agents]) ?? [];
  if (!agent) return;
  const did = (what: string, act: () => unknown) => {
    act();
    return `${name}'s agent ${what}`;
  };
  if (chance(3)) return did("dies", () => agent.tell({ kind: "gone", reason: "It died." }));
  if (!agent.started) {
    const [steer, cancelStep, background, endJob, freeze] = Array.from({ length: 5 }, () => chance(50));
    const abilities = { steer, cancelStep, background, endJob, freeze };
    return did(`starts with ${JSON.stringify(abilities)}`, () => agent.ready(abilities, pick(["same", undefined])));
  }
  if (agent.frozen) return;

  const [id, phase] = pick([...agent.calls].filter(([, phase]) => phase !== "asking")) ?? [];
  if (id && chance(35)) {
    const outcome = phase === "running" && chance(25) ? "backgrounded" : pick(["done", "failed"] as const);
    return did(`ends ${id}: ${outcome}`, () => agent.end(id, outcome));
  }
  if (!agent.prompting) return;
  if (agent.unread.length > 0 && chance(50)) return did("reads", () => agent.read());
  if (chance(agent.cancelled ? 70 : 15)) {
    const error = chance(10) ? "It is signed out." : undefined;
    return did(`ends its turn ${error ?? ""}`, () => agent.finish(error));
  }
  if (chance(15)) return did("speaks", () => agent.tell({ kind: "speaks" }));
  const title = `call-${roll(1e6)}`;
  const asks = chance(50);
  const consent =
    asks && chance(40) ? ({ kind: "command", reason: "changes things", grants: [title] } as const) : undefined;
  const traits = command(title, { consent, ...pick([{}, {}, { changes: false }, { deeds: ["push" as const] }]) });
  return did(`${asks ? "asks to run" : "runs"} ${JSON.stringify(traits)}`, () => agent.call(traits, asks));
};
