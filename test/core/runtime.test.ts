import { afterEach, describe, expect, it, vi } from "vitest";
import type { AgentContext } from "../../src/protocol/agent.ts";
import type { JournalEvent, RoomEvent } from "../../src/protocol/events.ts";
import type { Model } from "../../src/protocol/model.ts";
import { createReception } from "../../src/reception/index.ts";
import type { Ports } from "../../src/runtime/ports.ts";
import { Runtime } from "../../src/runtime/runtime.ts";
import { replay } from "../../src/state/evolve.ts";
import { newRoomState } from "../../src/state/room-state.ts";
import { NO_USAGE } from "../../src/state/usage.ts";
import { createTriage } from "../../src/triage/index.ts";

const KEY = "sk-test-0123456789abcdef";
const task = { type: "say", text: "build it", as: { kind: "delegate" } } as const;
const rooms: Runtime[] = [];
afterEach(() => Promise.all(rooms.splice(0).map((room) => room.close())));

const model = (complete: Model["complete"]): Model => ({ name: "scripted", contextWindow: 100_000, complete });
const says = (text: string) =>
  model(async () => ({ ok: true, message: { role: "assistant", parts: [{ type: "text", text }] }, usage: NO_USAGE }));
const throws = (): never => {
  throw new Error("a bug");
};

/** The real runtime, on a journal in memory and whatever ports a test needs. */
function open(ports: Partial<Ports> = {}, agent?: string) {
  const stored: JournalEvent[] = [];
  const room = new Runtime("room", newRoomState(), {
    journal: { append: (events: JournalEvent[]) => stored.push(...structuredClone(events)), close() {} },
    models: { executor: says("Built.") },
    tools: [],
    triage: createTriage(),
    reception: createReception([]),
    keys: [KEY],
    ...ports,
  } as Ports);
  const models = { executor: "scripted", reception: ports.models?.reception?.name };
  room.open({ workspace: "/work", models, tools: [], instructions: "", settings: {} }, [], agent);
  rooms.push(room);
  const listen = () => {
    const heard: RoomEvent[] = [];
    room.subscribe((event) => heard.push(event));
    return heard;
  };
  return { room, stored, listen };
}

const errors = (events: RoomEvent[]) => events.flatMap((event) => (event.type === "error" ? [event.message] : []));

describe("a throw", () => {
  it("in a subscriber is reported once, and holds up neither the work nor other subscribers", async () => {
    const { room, stored, listen } = open();
    room.subscribe(throws);
    const heard = listen();
    room.send(task);
    await room.leave();
    expect(stored).toContainEqual(expect.objectContaining({ type: "turn-ended", outcome: "done" }));
    expect(heard.at(-1)).toEqual(stored.at(-1));
    expect(errors(heard)).toEqual([expect.stringContaining("a bug")]);
  });

  it("in the core is reported, leaves the journal equal to the state, and loses no later input", async () => {
    const { room, stored, listen } = open({ triage: { ...createTriage(), read: throws } });
    const heard = listen();
    const unsubscribe = room.subscribe(() => {
      unsubscribe();
      room.send({ type: "say", id: "unheard", text: "hello" });
      room.send(task);
    });
    room.announce("news");
    await room.leave();
    expect(heard).toContainEqual({ type: "error", id: "unheard", message: expect.stringContaining("a bug") });
    expect(stored).toContainEqual(expect.objectContaining({ type: "turn-ended", outcome: "done" }));
    expect(replay(stored)).toEqual(room.snapshot().state);
  });

  it("in a model fails the turn", async () => {
    const { room, stored } = open({ models: { executor: model(async () => throws()) } });
    room.send(task);
    await room.leave();
    expect(stored).toContainEqual(expect.objectContaining({ type: "turn-ended", outcome: "failed", reason: "a bug" }));
  });

  it("in one effect does not cost the next", async () => {
    const { room, listen } = open({ triage: { ...createTriage(), learn: throws } });
    const heard = listen();
    room.send({ type: "say", id: "a", text: "build it", as: { kind: "question" } });
    room.send({ type: "overrule", id: "a", as: { kind: "delegate" } });
    await room.leave();
    expect(heard).toContainEqual(expect.objectContaining({ type: "turn-ended", outcome: "done" }));
    expect(errors(heard)).toEqual([expect.stringContaining("a bug")]);
  });
});

it("greets its first subscriber with all that has happened, such as an agent that did not start", async () => {
  const { room, stored } = open({ agents: { find: throws, inspect: throws } }, "missing");
  await vi.waitFor(() => expect(stored.at(-1)).toMatchObject({ about: "failed" }));
  expect(room.greeting).toEqual(stored);
});

it("stores no key that an agent has streamed in pieces", async () => {
  const start = async ({ report }: AgentContext) => ({
    async prompt() {
      for (const text of ["It is ", KEY.slice(0, 9), KEY.slice(9)]) report({ type: "text", text });
      return undefined;
    },
    cancel() {},
  });
  const { room, stored } = open({ agents: { find: () => ({ start }), inspect: throws } }, "outsider");
  room.send(task);
  await room.leave();
  expect(JSON.stringify(stored)).toContain("It is [key hidden by Posy]");
});

it("has reception's own model answer when the idle executor's cannot", async () => {
  const limited = model(async () => ({ ok: false, failure: { kind: "transient", message: "Rate limit." } }));
  const { room, stored } = open({ models: { executor: limited, reception: says("It pins versions.") } });
  room.send({ type: "say", text: "what is a lockfile?", as: { kind: "question" } });
  await room.leave();
  expect(stored.filter(({ type }) => type === "reply")).toMatchObject([{ text: "It pins versions." }]);
});

it("names the event that a mended journal cannot replay", () => {
  expect(() => replay([{ type: "idle", at: 1 }, { type: "idel" }] as never)).toThrow(/event 2.*idel/);
});

it("asks no model as it closes on a doubtful question", async () => {
  const asked = vi.fn(says("Late.").complete);
  const triage = {
    ...createTriage(),
    read: () => ({ acts: [{ kind: "question" as const }], sure: false, by: "rules" as const }),
    consult: () => new Promise<undefined>(() => {}),
  };
  const { room, stored } = open({ triage, models: { executor: model(asked), reception: model(asked) } });
  room.send({ type: "say", text: "why?" });
  await room.close();
  expect(asked).not.toHaveBeenCalled();
  expect(stored.at(-1)?.type).toBe("idle");
});

it("the verdict on a remark's old words does not settle the doubt about its edit", async () => {
  const verdicts: ((verdict: object) => void)[] = [];
  const triage = {
    read: () => ({ acts: [{ kind: "stop" }], sure: false, by: "embedded" }),
    consult: () => new Promise((resolve) => verdicts.push(resolve)),
  };
  const { room } = open({ triage, models: { executor: model(() => new Promise(() => {})) } });
  room.send(task);
  room.send({ type: "say", id: "a", text: "enough, maybe" });
  room.send({ type: "edit", id: "a", text: "enough tests, maybe" });
  for (const [index, kind] of ["stop", "supplement"].entries())
    verdicts[index]({ acts: [{ kind }], sure: true, by: "model" });
  await expect.poll(() => room.snapshot().state.remarks.get("a")?.takenFor).toEqual([{ kind: "supplement" }]);
});

it("a question that is edited while it is being answered gets an answer to its new words", async () => {
  const finishes: (() => void)[] = [];
  const triage = {
    read: (text: string) => ({
      acts: [{ kind: "question" }, ...(text.includes("docs") ? [{ kind: "supplement" }] : [])],
      sure: true,
      by: "rule",
    }),
  };
  const reception = {
    async answer({ text }, { reply }) {
      await new Promise<void>((resolve) => finishes.push(resolve));
      reply(`About ${text}`, "model");
    },
  };
  const { room, stored } = open({ triage, reception, models: { executor: model(() => new Promise(() => {})) } });
  room.send(task);
  room.send({ type: "say", id: "a", text: "why make? add docs" });
  await expect.poll(() => finishes.length).toBe(1);
  room.send({ type: "edit", id: "a", text: "why ninja?" });
  await expect.poll(() => finishes.length).toBe(2);
  for (const finish of finishes) finish();
  await expect.poll(() => stored.filter(({ type }) => type === "reply")).toMatchObject([{ text: "About why ninja?" }]);
});
