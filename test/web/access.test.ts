import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { checkAddress } from "../../src/surfaces/web/server/access.ts";
import { formatLink, parseLink } from "../../src/surfaces/web/wire.ts";
import { bash, inTurn, sandbox, until } from "../support/posy.ts";
import { attach, serve } from "./kit.ts";

const SOCKET = "/api/rooms/test/socket?client=someone1&from=0&taken=0";

async function ask(origin: string, path: string, { token = "", body = undefined as unknown, headers = {} } = {}) {
  const sent = request(origin + path, {
    method: body === undefined ? "GET" : "POST",
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
  });
  sent.on("error", () => {}).end(typeof body === "object" ? JSON.stringify(body) : body);
  const [response] = await once(sent, "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

function dial(origin: string, token: string, headers = {}, path = SOCKET) {
  const socket = new WebSocket(origin.replace("http", "ws") + path, token ? ["posy", token] : [], { headers });
  return new Promise<number>((resolve) => {
    socket.on("open", () => resolve(101)).on("unexpected-response", (_, response) => resolve(response.statusCode));
  }).finally(() => socket.on("error", () => {}).terminate());
}

test("every request that reads or changes a room needs the token, its own Host and its own Origin", async () => {
  const { origin, token, noticeToken, events } = await serve(await sandbox());
  const asks = (options) =>
    Promise.all([
      ...[
        "/api/rooms",
        "/api/rooms/test",
        "/api/rooms/test/before/9",
        "/api/rooms/test/timeline",
        "/api/rooms/test/timeline/0",
      ].map(async (path) => (await ask(origin, path, options)).status),
      ask(origin, "/api/rooms", { ...options, body: { name: "test" } }).then(({ status }) => status),
      dial(origin, options.token, options.headers),
    ]);
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await asks({ token, headers: { origin } })).toEqual([...Array(6).fill(200), 101]);
  for (const wrong of ["", token.slice(0, -1), noticeToken])
    expect(await asks({ token: wrong })).toEqual(Array(7).fill(401));
  for (const headers of [
    { host: "posy.invalid" },
    { origin: "http://posy.invalid" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
  ])
    expect(await asks({ token, headers })).toEqual(Array(7).fill(403));

  const page = await ask(origin, "/");
  expect(page.headers["content-security-policy"]).toMatch(
    /default-src 'none'.*img-src 'self' data:;.*frame-ancestors 'none'/,
  );
  expect(page.text).not.toContain(token);

  // A notice's sender cannot pass it off as another command, or make a room with it.
  const notice = { room: "test", text: "stop", type: "say" };
  expect((await ask(origin, "/api/notices", { body: notice })).status).toBe(401);
  expect((await ask(origin, "/api/notices", { token: noticeToken, body: notice })).status).toBe(202);
  expect((await ask(origin, "/api/notices", { token: noticeToken, body: { ...notice, room: "other" } })).status).toBe(
    404,
  );
  expect(events("queued").map(({ entry }) => [entry.source, entry.timing])).toEqual([["outside", "quiet"]]);
  expect(events("accepted")).toEqual([]);
});

test.each([
  ["127.0.0.1", [], "localhost:9000", "http://localhost:9000", true],
  ["127.0.0.1", [], "[::1]:7679", undefined, true],
  ["127.0.0.1", [], "localhost.posy.invalid", undefined, false],
  ["127.0.0.1", [], "127.0.0.1.posy.invalid", undefined, false],
  ["127.0.0.1", [], "192.0.2.7:7679", undefined, false],
  ["127.0.0.1", [], undefined, undefined, false],
  ["0.0.0.0", [], "192.0.2.7:7679", "http://192.0.2.7:7679", true],
  ["0.0.0.0", [], "box.invalid:7679", undefined, false],
  ["127.0.0.1", ["box.invalid"], "Box.invalid", "https://box.invalid", true],
  ["127.0.0.1", ["box.invalid"], "127.0.0.1:7679", "https://box.invalid", true],
  ["127.0.0.1", ["box.invalid"], "box.invalid", "https://box.invalid:8443", false],
])(
  "listening on %s and allowing %j, Host %s with Origin %s is taken: %s",
  (host, allowedHosts, named, origin, taken) => {
    const check = expect(() => checkAddress({ host, allowedHosts }, named, origin));
    if (taken) check.not.toThrow();
    else check.toThrow(/This server/);
  },
);

test("a link is read however it was copied", () => {
  const link = { origin: "http://127.0.0.1:7679", token: "posy-room-a_b-", room: "房间.1" };
  for (const around of ["%", " %\r\n", '"%"', "<%>", "open %.", "打开%。", "(%)"])
    expect(parseLink(around.replace("%", () => formatLink(link)))).toEqual(link);
  expect(parseLink("posy-room-a")).toEqual({});
});

test("bad, large and hasty requests are refused with their cause, and the server goes on", async () => {
  const server = await serve(await sandbox());
  const { origin, token } = server;
  const notify = (body) => ask(origin, "/api/notices", { token, body });
  expect(await notify("{")).toMatchObject({ status: 400, text: expect.stringContaining("one JSON object") });
  expect(await notify({ text: 7 })).toMatchObject({ status: 400, text: expect.stringContaining("text:") });
  expect(await notify({ text: "hi", rooom: "a" })).toMatchObject({
    status: 400,
    text: expect.stringContaining("rooom"),
  });
  expect((await ask(origin, "/api/rooms", { token, body: { nmae: "shop" } })).status).toBe(400);
  expect((await notify({ text: "x".repeat(70_000) })).status).toBe(422);
  expect((await notify({ text: "x".repeat(600_000) })).status).toBe(413);
  expect((await ask(origin, "/api/rooms", { token, body: { name: "../up" } })).text).toContain("cannot name a room");
  expect((await ask(origin, "/api/rooms/..%2Fup", { token })).text).toContain("cannot name a room");
  expect(await dial(origin, token, {}, SOCKET.replace("from=0", "from=9999"))).toBe(409);
  expect(await dial(origin, token, {}, SOCKET.replace("from=0", "from=-1"))).toBe(400);
  await expect
    .poll(async () => (await Promise.all(Array.from({ length: 40 }, () => notify({})))).map(({ status }) => status))
    .toContain(429);

  const garbled = new WebSocket(origin.replace("http", "ws") + SOCKET, ["posy", token]);
  garbled.on("open", () => garbled.send("hello"));
  expect((await once(garbled, "close"))[0]).toBe(1002);

  const room = await attach(server);
  const refusals: string[] = [];
  room.subscribe((event) => event.type === "error" && refusals.push(event.message));
  room.send({ type: "say", text: "字".repeat(12_000_000) });
  room.send({ type: "shout" });
  for (let sent = 0; sent < 1000; sent++) room.send({ type: "withdraw", id: "none" });
  room.send({ type: "stop", target: "nobody" });
  await until(() => room.unconfirmed.length === 0);
  expect(refusals).toHaveLength(1003);
  expect(refusals[0]).toContain("over 32 MB");
  expect(refusals[1]).toContain('"type" must be one of');
  expect(refusals.join()).toContain("commands a second");
  expect(refusals.at(-1)).toContain("nobody");
});

test("no token reaches a command's environment, the journal or the model, and the room's is on no disk", async () => {
  const box = await sandbox(inTurn(bash("env; cat $POSY_HOME/notice-token")));
  box.env.POSY_LINK = "http://127.0.0.1/#token=left-in-the-shell";
  const server = await serve(box);
  const room = await attach(server);
  room.send({ type: "say", text: `print the environment for ${server.link}`, as: { kind: "delegate" } });
  await room.leave();

  const shown = JSON.stringify(box.model.requests);
  expect(shown).toContain("POSY_HOME=");
  expect(shown).not.toContain("POSY_LINK");
  for (const token of [server.token, server.noticeToken]) expect(shown + server.journal()).not.toContain(token);
  const files = readdirSync(box.home, { recursive: true })
    .map((name) => join(box.home, name))
    .filter((path) => statSync(path).isFile());
  expect(files.filter((path) => readFileSync(path, "utf8").includes(server.token))).toEqual([]);
  expect(statSync(join(box.home, "notice-token")).mode & 0o077).toBe(0);
});
