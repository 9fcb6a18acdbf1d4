import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { Api } from "../../src/surfaces/web/client/api.ts";
import { joinRoom } from "../../src/surfaces/web/client/remote-room.ts";
import { parseLink } from "../../src/surfaces/web/wire.ts";
import type { sandbox } from "../support/posy.ts";

export type Sandbox = Awaited<ReturnType<typeof sandbox>>;

/** A real `posy serve` with the room "test" open. */
export async function serve(box: Sandbox, flags = ["--approve", "all"]) {
  const child = box.start(["serve", "--port", "0", "--room", "test", ...box.modelFlags, ...flags]);
  const [link] = await once(createInterface(child.stdout), "line");
  const { origin = "", token = "" } = parseLink(link);
  const journal = (room = "test") => readFileSync(join(box.home, "rooms", room, "journal.jsonl"), "utf8");
  return {
    child,
    link: link as string,
    origin,
    token,
    noticeToken: readFileSync(join(box.home, "notice-token"), "utf8").trim(),
    journal,
    events: (type: string) =>
      journal()
        .split("\n")
        .slice(1, -1)
        .flatMap((line) => JSON.parse(line))
        .filter((event) => event.type === type),
  };
}

export async function attach(link: { origin: string; token: string }, name = "test") {
  const room = await joinRoom(new Api(link), name, (url, protocols) => new WebSocket(url, protocols));
  onTestFinished(() => room.close());
  return room;
}

/** A bad network in front of a test's own server. */
export async function network(to: string) {
  const sockets = new Set<Socket>();
  const line = {
    origin: "",
    /** Refuses new connections. */
    down: false,
    /** Loses what is sent in that direction, without a word to either side. */
    loses: undefined as "up" | "down" | undefined,
    cut() {
      for (const socket of sockets) socket.destroy();
      line.loses = undefined;
    },
    /** Stops reading from the server, as a client that has frozen does. */
    stall: () => [...upstreams].map((socket) => socket.pause()),
    flow: () => [...upstreams].map((socket) => socket.resume()),
  };
  const upstreams = new Set<Socket>();
  const server = createServer((client) => {
    if (line.down) return client.destroy();
    const upstream = connect(Number(new URL(to).port), "127.0.0.1");
    upstreams.add(upstream);
    for (const [from, into, direction] of [
      [client, upstream, "up"],
      [upstream, client, "down"],
    ] as const) {
      sockets.add(from.setNoDelay());
      from.on("data", (data) => line.loses === direction || into.write(data));
      from.on("error", () => {}).on("close", () => into.end());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  line.origin = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    line.cut();
    server.close();
  });
  return line;
}
