import type { CallTraits } from "../../src/protocol/tool.ts";
import type { Act, Verdict } from "../../src/protocol/verdict.ts";
import { type CoreRoom, command } from "../support/core-room.ts";
import { agentActs, hire } from "./agent-moves.ts";
import type { Checks } from "./checks.ts";

/** A seeded generator of whole numbers below a bound (xorshift over a scrambled seed). */
export function dice(seed: number) {
  let state = Math.imul(seed ^ 0x9e3779b9, 0x85ebca6b) | 1;
  const roll = (bound: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 1) % bound;
  };
  const pick = <Item>(items: readonly Item[]) => items[roll(Math.max(1, items.length))];
  roll(2);
  return { roll, pick, chance: (percent: number) => roll(100) < percent };
}
type Dice = ReturnType<typeof dice>;

const NAMES = ["alice", "bob"];

const ACTS: Act[] = [
  ...(["session", "turn", "step", "pause"] as const).map((scope) => ({ kind: "stop" as const, scope })),
  ...(
    [
      "redirect",
      "redirect",
      "redirect",
      "supplement",
      "supplement",
      "question",
      "status",
      "delegate",
      "delegate",
      "delegate",
    ] as const
  ).map((kind) => ({ kind })),
  { kind: "supplement", afterwards: true },
  { kind: "supplement", forbidding: true },
];

/** Verdicts have nothing to do with the words, so the core meets right and wrong ones alike. */
function someActs(room: CoreRoom, { pick, chance }: Dice): Act[] {
  const act = () => ({ ...pick(ACTS), target: chance(35) ? pick([...room.state.executors.keys()]) : undefined });
  return chance(12) ? [act(), act()] : [act()];
}

function someCall(room: CoreRoom, { pick, roll }: Dice): CallTraits {
  const title = `call-${roll(1e6)}`;
  const job = pick([...room.state.calls.keys()]) ?? "s0";
  const subagent = { kind: "subagent", name: "scout", task: "look around" } as const;
  const inRoom = { detachable: false, changes: false };
  return command(
    title,
    pick<Partial<CallTraits>>([
      {},
      {},
      {},
      { changes: false },
      { background: true },
      { deeds: ["push"] },
      { interrupt: "block", detachable: false },
      { changes: false, detachable: false },
      { consent: { kind: "command", reason: "changes things", grants: [title] } },
      { request: subagent },
      { request: subagent, background: true },
      { ...inRoom, request: { kind: "ask", question: "Which?" } },
      { ...inRoom, request: { kind: "wait", job, seconds: 20 } },
      { detachable: false, request: { kind: "kill", job } },
    ]),
  );
}

const show = (value: unknown) => JSON.stringify(value).replaceAll('"', "");

/** Each move does one thing and says what, or returns nothing if it does not apply. */
export type Move = (room: CoreRoom, dice: Dice, checks: Checks) => string | undefined;

const say: Move = (room, dice, checks) => {
  const { chance, pick } = dice;
  const acts = someActs(room, dice);
  const cue = pick([
    undefined,
    undefined,
    undefined,
    undefined,
    undefined,
    undefined,
    "continue",
    "never-mind",
    "amends",
    "parallel",
    "stop-word",
  ] as const);
  const isWord = cue === "stop-word" && acts.length === 1 && acts[0].kind === "stop";
  const reading: Verdict = {
    acts,
    sure: isWord || chance(75),
    by: "rules",
    cue: cue === "stop-word" && !isWord ? undefined : cue,
  };
  const text = `${chance(15) ? `@${pick(NAMES)} ` : ""}<${room.state.remarks.size + 1}>${chance(40) ? " don't push" : ""}`;
  checks.beforeRemark(text, reading);
  room.say(text, reading, { now: chance(5) });
  return `say ${JSON.stringify(text)} read as ${show(reading)}`;
};

const edit: Move = (room, dice) => {
  const remark = dice.pick([...room.state.remarks.values()].slice(-4));
  if (!remark) return;
  const text = `${dice.chance(15) ? `@${dice.pick(NAMES)} ` : ""}${/<\d+>/.exec(remark.text)} anew${dice.chance(40) ? " don't push" : ""}`;
  const reading: Verdict = { acts: someActs(room, dice), sure: dice.chance(75), by: "rules" };
  room.read = (words) => (words.includes("anew") ? reading : (remark.verdict ?? reading));
  room.send({ type: "edit", id: remark.id, text });
  return `edit ${remark.id} to ${JSON.stringify(text)} read as ${show(reading)}`;
};

const judge: Move = (room, dice) => {
  const remark = dice.pick(room.state.pending);
  if (!remark) return;
  const verdict: Verdict | undefined = dice.chance(75)
    ? { acts: someActs(room, dice), sure: true, by: "model" }
    : undefined;
  room.feed({ type: "verdict", remark, verdict });
  return `reception's model judges ${remark}: ${show(verdict ?? "no verdict")}`;
};

const respond: Move = (room, dice) => {
  const { pick, chance, roll } = dice;
  const step = pick([...room.requests.keys()]);
  if (!step) return;
  if (chance(12)) {
    const kind = pick(["transient", "transient", "overflow", "fatal"] as const);
    room.refuse(step, { kind, message: kind });
    return `request ${step} fails: ${kind}`;
  }
  const answer = chance(25)
    ? pick(["Done.", "Done.", "Shall I go on?"])
    : Array.from({ length: 1 + roll(3) }, () => someCall(room, dice));
  room.respond(step, answer, chance(4) ? 120_000 : 100);
  for (const [call] of room.inspections) if (chance(70)) room.inspect(call);
  return `request ${step} is answered: ${show(answer)}`;
};

const inspect: Move = (room, { pick }) => {
  const step = pick([...room.inspections.keys()]);
  if (step) room.inspect(step);
  return step && `call ${step} is inspected`;
};

const endTool: Move = (room, { pick }) => {
  const step = pick([...room.running].filter(([, tool]) => tool.aborted || !tool.frozen))?.[0];
  if (step) room.end(step);
  return step && `tool ${step} ends`;
};

const progress: Move = (room, { pick }) => {
  const step = pick([...room.running.keys()]);
  if (step) room.live.set(step, { text: "95%", progress: 0.95 });
  return step && `tool ${step} reports 95%`;
};

const repay: Move = (room, { roll, chance }) => {
  let [input] = room.owed.splice(roll(Math.max(1, room.owed.length)), 1);
  if (!input) return;
  if (input.type === "forked")
    input = {
      ...input,
      ...(chance(10) ? { error: "git failed" } : { worktree: { path: "/tree", branch: "b", base: "c" } }),
    };
  room.feed(input);
  return show(input);
};

const approve: Move = (room, { pick }) => {
  const id = pick([...room.state.calls.keys()]);
  if (!id) return;
  const decision = pick(["once", "always", "deny"] as const);
  room.send({ type: "approve", id, decision });
  return `approve ${id}: ${decision}`;
};

const control: Move = (room, dice) => {
  const { pick, chance } = dice;
  const id = pick([...room.state.remarks.keys()].slice(-4)) ?? "r0";
  const target = chance(50) ? pick([...room.state.executors.keys()]) : undefined;
  const sent = pick([
    { type: "withdraw", id },
    { type: "promote", id },
    { type: "reorder", id },
    { type: "overrule", id, as: pick(ACTS) },
    { type: "stop", scope: pick(["session", "turn", "step", "pause"] as const), target },
    { type: "continue", target },
    { type: "continue" },
    { type: "background", target },
    { type: "compact", target },
    { type: "notify", source: "ci", text: "stop", wake: chance(50) },
    { type: "seat", target: chance(50) ? target : undefined },
    {
      type: "configure",
      delivery: pick(["all", "one-at-a-time"] as const),
      mode: pick(["triage", "triage", "triage", "queue", "refuse"] as const),
    },
  ] as const);
  room.send(sent);
  return `send ${show(sent)}`;
};

const wait: Move = (room, { pick }) => {
  const ms = pick([1, 600, 3000, 5000, 11_000]);
  room.wait(ms);
  return `${ms} ms pass`;
};

const crash: Move = (room, { chance }, checks) => {
  if (chance(60)) return;
  checks.replayEqualsLiveState();
  room.crash();
  return "kill -9, and reopen";
};

const WEIGHTS: [Move, number][] = [
  [say, 9],
  [edit, 2],
  [judge, 2],
  [respond, 10],
  [inspect, 4],
  [endTool, 5],
  [progress, 1],
  [repay, 4],
  [approve, 2],
  [control, 4],
  [wait, 2],
  [crash, 1],
];
const weighed = (weights: [Move, number][]) => weights.flatMap(([move, weight]) => Array<Move>(weight).fill(move));
export const MOVES = weighed(WEIGHTS);
export const MOVES_WITH_AGENTS = weighed([...WEIGHTS, [agentActs, 24], [hire, 1]]);
