// Part of bench/server.ts: one server with many rooms at work, each with a client. Models and tools are scripted in
// the server's process. The triage, the journals and the sockets are real, and the clients are in another process.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "simple-statistics";
import { WebSocket } from "ws";
import { roomsIn } from "../src/app/host-rooms.ts";
import { openRoom } from "../src/app/open-room.ts";
import type { Model } from "../src/protocol/model.ts";
import type { Tool } from "../src/protocol/tool.ts";
import { NO_USAGE } from "../src/state/usage.ts";
import { Api } from "../src/surfaces/web/client/api.ts";
import { joinRoom, type RemoteRoom } from "../src/surfaces/web/client/remote-room.ts";
import { House, startServer } from "../src/surfaces/web/server/index.ts";
import { createTriage } from "../src/triage/index.ts";

const ROOMS = 200;
const REDIRECTS = 600;
const BETWEEN_REDIRECTS_MS = 50;
/** Every room streams a word, or prints a line, this often. */
const TICK_MS = 100;
const REMARKS = [
  "no, don't run that, use the fast build instead",
  "别跑这个，改跑快速构建",
  "wrong target, build the arm64 one",
  "不对，应该先跑单元测试",
];

const model: Model = {
  name: "scripted",
  contextWindow: Number.MAX_SAFE_INTEGER,
  async complete({ messages }, { signal, onText }) {
    for (let words = 0; words < 8 && !signal.aborted; words++) {
      await sleep(TICK_MS, undefined, { signal }).catch(() => {});
      onText?.("word ");
    }
    const call = { type: "call", id: `c${messages.length}`, tool: "bash", args: { command: "npm run build" } } as const;
    return {
      ok: true,
      message: { role: "assistant", parts: [{ type: "text", text: "Next." }, call] },
      usage: NO_USAGE,
    };
  },
};

const tool: Tool = {
  spec: { name: "bash", description: "", parameters: {} },
  inspect: async () => ({ title: "npm run build", changes: true, interrupt: "cancel", detachable: true }),
  async run(_, { signal, output }) {
    let text = "";
    for (let lines = 20 + Math.random() * 40; lines > 0 && !signal.aborted; lines--) {
      text += "compiling one more of the project's many modules\n";
      output(text);
      await sleep(TICK_MS, undefined, { signal }).catch(() => {});
    }
    return { text, interrupted: signal.aborted };
  },
};

async function host(home: string): Promise<void> {
  const triage = createTriage();
  await triage.load();
  const options = { home, workspace: home, env: {}, triage, models: { executor: model }, tools: [tool] };
  const house = new House(roomsIn(home, (which) => openRoom({ ...options, ...which })));
  const { origin, token } = await startServer({ house, pages: "" });
  process.send?.({ origin, token });
  await once(process, "message");
  const [start, used] = [performance.now(), process.cpuUsage()];
  await once(process, "message");
  const { user, system } = process.cpuUsage(used);
  const load = (user + system) / 10 / (performance.now() - start);
  process.send?.(`${load.toFixed(0)}% of a core, ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MB`, () =>
    process.exit(),
  );
}

/** From the client's sending it to the client's hearing that the model has been asked again, with the correction. */
function timeRedirect(room: RemoteRoom, id: string, text: string): Promise<number> {
  const start = performance.now();
  room.send({ type: "say", id, text });
  return new Promise((resolve) => {
    const unsubscribe = room.subscribe(({ type }) => {
      if (type !== "request-started" || !room.snapshot().state.remarks.get(id)?.readAt) return;
      unsubscribe();
      resolve(performance.now() - start);
    });
  });
}

export async function crowd(home: string): Promise<Record<string, string>> {
  const server = fork(import.meta.filename, ["host", home]);
  const api = new Api((await once(server, "message"))[0]);
  const rooms: RemoteRoom[] = [];
  while (rooms.length < ROOMS) {
    const name = await api.create(`crowd-${rooms.length}`);
    rooms.push(await joinRoom(api, name, (url, protocols) => new WebSocket(url, protocols)));
  }
  let events = 0;
  for (const room of rooms) {
    room.send({ type: "say", text: "build the project", as: { kind: "delegate" } });
    room.subscribe(() => events++);
    await sleep(10);
  }

  server.send("start");
  const [start, before] = [performance.now(), events];
  const timings: Promise<number>[] = [];
  for (let count = 0; count < REDIRECTS; count++) {
    // They are sent on a schedule, so a server that falls behind is not spared the next.
    await sleep(start + count * BETWEEN_REDIRECTS_MS - performance.now());
    const text = REMARKS[(count + Math.floor(count / ROOMS)) % REMARKS.length] ?? "";
    timings.push(timeRedirect(rooms[count % ROOMS] as RemoteRoom, `redirect-${count}`, text));
  }
  const times = await Promise.all(timings);
  const rate = ((events - before) * 1000) / (performance.now() - start);
  const working = rooms.filter((room) => !room.snapshot().state.idle).length;
  const remarks = rooms.flatMap((room) => [...room.snapshot().state.remarks.values()]);
  const understood = remarks.filter(({ takenFor }) => takenFor?.some(({ kind }) => kind === "redirect"));
  const unsure = understood.filter(({ doubtful }) => doubtful).length;
  server.send("end");
  const [cost] = await once(server, "message");
  await Promise.all(rooms.map((room) => room.close()));

  const at = (share: number): string => quantile(times, share).toFixed(1);
  return {
    [`${working} rooms at work`]: `${rate.toFixed(0)} events a second, ${cost}`,
    [`${times.length} redirects among them`]: `median ${at(0.5)} ms, p99 ${at(0.99)} ms, worst ${at(1)} ms`,
    "taken for redirects": `${understood.length} of ${times.length}, ${unsure} of them in doubt`,
  };
}

if (process.argv[2] === "host") await host(process.argv[3] ?? "");
