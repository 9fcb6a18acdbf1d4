import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { roomDir } from "../../src/app/home.ts";
import { roomsIn } from "../../src/app/host-rooms.ts";
import { openRoom } from "../../src/app/open-room.ts";
import { readJournal } from "../../src/journal/index.ts";
import { replay } from "../../src/state/evolve.ts";
import { NO_USAGE } from "../../src/state/usage.ts";
import { Api } from "../../src/surfaces/web/client/api.ts";
import { packState } from "../../src/surfaces/web/packed-state.ts";
import { House, startServer } from "../../src/surfaces/web/server/index.ts";
import { createTriage } from "../../src/triage/index.ts";
import { evolveTranscript, transcriptOf } from "../../src/views/transcript.ts";
import { working } from "../core/stage.ts";
import { until } from "../support/posy.ts";
import { inWorkspace, largeRoom, storeRoom } from "../timeline/rooms.ts";
import { attach, network } from "./kit.ts";

const STORY = Array.from({ length: 30 }, (_, index) => `word${index} `);
const ORDER = { kind: "supplement" } as const;
const asJson = (value) => JSON.parse(JSON.stringify(value));

/** Real rooms behind a real server, in this process. Their model tells one story, a word at a time. */
async function hosting(restMs?: number) {
  const home = mkdtempSync(join(tmpdir(), "posy-test-"));
  const teller = { beforeWord: (_index: number): Promise<unknown> => sleep(1) };
  const executor = {
    name: "scripted",
    contextWindow: 1e9,
    async complete(_, { onText, signal }) {
      for (const [index, word] of STORY.entries()) {
        await teller.beforeWord(index);
        if (signal.aborted) return { ok: false, failure: { kind: "fatal", message: "Cancelled." } };
        onText(word);
      }
      return {
        ok: true,
        message: { role: "assistant", parts: [{ type: "text", text: STORY.join("") }] },
        usage: NO_USAGE,
      };
    },
  };
  const open = (name, reader?) =>
    openRoom({ home, name, reader, workspace: home, env: {}, models: { executor }, triage: createTriage() });
  const house = new House({ ...roomsIn(home, ({ name, reader }) => open(name, reader)), restMs });
  const server = await startServer({ house, pages: "" });
  onTestFinished(async () => {
    await server.close();
    rmSync(home, { recursive: true });
  });
  await house.create("test");
  return { home, server, house, teller, open, journal: () => readJournal(roomDir(home, "test")) };
}

function follow(room) {
  const transcript = transcriptOf([...room.history, ...room.greeting]);
  const [prose, refused] = [[] as string[], [] as string[]];
  room.subscribe((event) => {
    for (const item of evolveTranscript(transcript, event)) if (item.kind === "prose") prose.push(item.text);
    if (event.type === "error") refused.push(event.id);
  });
  return { transcript, prose, refused };
}

test.each([1, 2, 3])(
  "on a network that drops and loses at random, nothing is lost or doubled either way (seed %i)",
  async (seed) => {
    const { server, journal } = await hosting();
    const line = await network(server.origin);
    const [room, other] = [await attach({ ...server, origin: line.origin }), await attach(server)];
    const [seen, otherSeen] = [follow(room), follow(other)];
    const [said, bad] = [[] as string[], [] as string[]];

    const moves = fc.constantFrom("say", "say", "say", "notify", "err", "cut", "up", "down", "wait", "wait", "rejoin");
    for (const [index, move] of fc.sample(fc.noBias(moves), { seed, numRuns: 120 }).entries()) {
      // With no id, the room itself could not tell a second copy from a second remark.
      if (move === "say") room.send({ type: "say", text: `remark ${index}`, as: ORDER });
      if (move === "notify") room.send({ type: "notify", source: "test", text: `notice ${index}` });
      if (move === "say" || move === "notify") said.push(`${move === "say" ? "remark" : "notice"} ${index}`);
      if (move === "err" && bad.push(`none-${index}`)) room.send({ type: "withdraw", id: `none-${index}` });
      if (move === "up" || move === "down") line.loses ??= move;
      if (move === "cut" || move === "rejoin") line.cut();
      if (move === "rejoin") {
        room.redial();
        await until(() => room.connection.state === "joined");
      }
      await sleep(move === "wait" ? 10 : 1);
    }
    line.cut();
    await until(
      () =>
        room.unconfirmed.length === 0 && journal().at(-1).type === "idle" && room.history.length === journal().length,
    );
    await until(() => other.history.length === journal().length);

    expect(journal().flatMap(({ type, entry }) => (type === "queued" ? entry.text : []))).toEqual(said);
    expect([room.history, other.history]).toEqual([journal(), journal()]);
    expect(asJson(packState(room.snapshot().state))).toEqual(asJson(packState(replay(journal()))));
    expect([seen.refused, otherSeen.refused]).toEqual([bad, []]);
    expect(seen.prose.filter((text) => !STORY.join("").startsWith(text))).toEqual([]);
  },
);

test("text that is being written is whole for a client that rejoins, and for one that joins late", async () => {
  const { server, teller } = await hosting();
  let allowed = 5;
  teller.beforeWord = (index) => (index < allowed ? sleep(0) : until(() => index < allowed));
  const line = await network(server.origin);
  const room = await attach({ ...server, origin: line.origin });
  const { prose } = follow(room);
  room.send({ type: "say", text: "tell it", as: ORDER });
  await until(() => prose.at(-1) === STORY.slice(0, 5).join(""));

  line.loses = "down";
  allowed = 12;
  const late = follow(await attach(server));
  await until(() => late.transcript.items.at(-1).text === STORY.slice(0, 12).join(""));
  expect(prose.at(-1)).toBe(STORY.slice(0, 5).join(""));
  line.cut();
  await until(() => prose.at(-1) === STORY.slice(0, 12).join(""));
  allowed = STORY.length;
});

test("a client that stops reading holds up nobody, can still give a command, and later gets every event", async () => {
  const { server, journal, teller } = await hosting();
  teller.beforeWord = async () => {};
  const line = await network(server.origin);
  const [slow, quick] = [await attach({ ...server, origin: line.origin }), await attach(server)];
  await slow.leave();
  let deltas = 0;
  slow.subscribe(({ type }) => type === "delta" && deltas++);
  line.stall();

  // Far more than the connection's buffers hold, and then more events than the server keeps waiting for it.
  for (let round = 0; round < 30; round++) {
    const text = round < 8 ? "x".repeat(1_000_000) : "go on";
    quick.send({ type: "say", text, pasted: [text], as: ORDER });
    await quick.leave();
  }
  slow.send({ type: "configure", guard: false });
  await until(() => !quick.snapshot().state.settings.guard);
  expect(slow.history.length).toBeLessThan(quick.history.length);

  line.flow();
  await until(() => slow.history.length === quick.history.length);
  expect(slow.history).toEqual(journal());
  expect(deltas).toBeLessThan(8 * STORY.length);
});

test("a late client gets the end of a long journal with the whole state, and the rest when it asks", async () => {
  const { server, journal, teller } = await hosting();
  teller.beforeWord = async () => {};
  const first = await attach(server);
  for (const text of ["first words", "y".repeat(600_000), "last words"]) first.send({ type: "say", text, as: ORDER });
  await first.leave();

  const late = await attach(server);
  expect(late.earlier).toBeGreaterThan(0);
  expect(late.snapshot().state.remarks.size).toBe(3);
  late.send({ type: "overrule", id: "r1", as: { kind: "redirect" } });
  await Promise.all([late.loadEarlier(1), late.loadEarlier(1e6), late.leave()]);
  expect(late.history).toEqual(journal());
  expect(late.snapshot().state.remarks.get("r1").takenFor).toEqual([{ kind: "redirect" }]);
  expect((await late.preview({ text: "stop" })).takenFor[0].kind).toBe("stop");
  expect((await late.preview({ text: "stop\nstop", pasted: ["stop\nstop"] })).takenFor[0].kind).toBe("supplement");
});

test("a room with no work and no client is let go, and opens again when asked for", async () => {
  const { server, house, teller, open } = await hosting(100);
  let held = true;
  teller.beforeWord = async () => held && until(() => !held);
  const room = await attach(server);
  room.send({ type: "say", text: "tell it", as: ORDER });
  await until(() => room.unconfirmed.length === 0);
  await room.close();
  await house.create("unused");
  await until(() => !house.names.includes("unused"));
  expect(house.names).toEqual(["test"]);

  held = false;
  await until(() => house.names.length === 0);
  await (await open("test")).room.close();
  const again = await Promise.all([attach(server), attach(server)]);
  expect(again.map(({ history }) => history.filter(({ type }) => type === "responded").length)).toEqual([1, 1]);
});

test("looking at a closed room changes nothing and locks nothing, and the first commands open it, in order", async () => {
  const { home, server, open } = await hosting();
  const stored = () => readJournal(roomDir(home, "old"));
  await (await open("old")).room.close();
  const before = stored();
  const viewer = await attach(server, "old");
  const { refused } = follow(viewer);
  await viewer.leave();
  await new Api(server).timeline("old");
  expect(stored()).toEqual(before);

  const { room: elsewhere } = await open("old");
  elsewhere.send({ type: "say", text: "said in a terminal", as: ORDER });
  await elsewhere.leave();
  await until(() => viewer.history.length === stored().length);
  viewer.send({ type: "say", id: "early", text: "too early", as: ORDER });
  await until(() => refused.length > 0);
  await expect(new Api(server).notify({ room: "old", source: "ci", text: "red" })).rejects.toThrow("already open");
  await elsewhere.close();

  for (const text of ["one", "two", "three"]) viewer.send({ type: "say", text, as: ORDER });
  viewer.redial();
  await viewer.leave();
  const said = stored().flatMap(({ type, text }) => (type === "accepted" ? text : []));
  expect([refused, said]).toEqual([["early"], ["said in a terminal", "one", "two", "three"]]);
  expect(viewer.history).toEqual(stored());
});

test("a command that comes as the server stops opens no room", async () => {
  const { home, house, open } = await hosting();
  await (await open("old")).room.close();
  const [hosted, before] = [await house.find("old"), readJournal(roomDir(home, "old"))];
  await house.close();
  expect(await new Promise((resolve) => hosted.whenOpen(resolve))).toContain("stopping");
  expect(readJournal(roomDir(home, "old"))).toEqual(before);
});

test("a room whose Posy died at work is recovered before it is shown", async () => {
  const { home, server } = await hosting();
  const { journal } = working(["npm install"]);
  storeRoom(home, "dead", inWorkspace(journal, home));
  const { state } = (await attach(server, "dead")).snapshot();
  expect([state.idle, state.calls.size]).toEqual([true, 0]);
});

test("other rooms are heard while a long one is read, and while its timeline is folded", async () => {
  const { home, house } = await hosting();
  storeRoom(home, "long", inWorkspace(largeRoom(15_000), home));
  const turnsDuring = async (work: Promise<unknown>) => {
    let [turns, over] = [0, false];
    for (work.finally(() => (over = true)); !over; turns++) await new Promise(setImmediate);
    return turns;
  };
  expect(await turnsDuring(house.find("long"))).toBeGreaterThan(4);
  expect(await turnsDuring((await house.find("long")).timeline.saved())).toBeGreaterThan(2);
});

test("a client whose token no longer opens the room stops trying, and says why", async () => {
  const { server } = await hosting();
  const link = { origin: server.origin, token: server.token };
  const room = await attach(link);
  const { refused } = follow(room);
  await room.leave();
  link.token = "posy-room-of-an-earlier-start";
  room.redial();
  await until(() => room.connection.state === "ended");
  expect(room.connection.error.status).toBe(401);
  room.send({ type: "say", id: "late", text: "hello" });
  expect(refused).toEqual(["late"]);
});
