import { connect } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { textOf } from "../../src/protocol/model.ts";
import { listen, portOf } from "./listen.ts";
import { answerOf, modelAt, serverFor } from "./served.ts";

const chunk = (choice: object) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`;
const ENDING = `${chunk({ delta: {}, finish_reason: "stop" })}data: [DONE]\n\n`;

test("a connection outlasts a command of several seconds", async () => {
  const ports: unknown[] = [];
  const server = await listen((request, response) => {
    ports.push(request.socket.remotePort);
    response.end(ENDING);
  });
  server.keepAliveTimeout = 0;
  const model = await modelAt(`http://127.0.0.1:${portOf(server)}/v1`);
  await answerOf(model);
  await sleep(5500);
  await answerOf(model);
  expect(ports[1]).toBe(ports[0]);
});

test("the watchdog leaves alone an answer that is slow but keeps coming", async () => {
  const server = await listen(async (_, response) => {
    for (let count = 0; count < 40; count++) {
      response.write(chunk({ delta: { reasoning_content: "." } }));
      await sleep(100);
    }
    response.end(chunk({ delta: { content: "Done" } }) + ENDING);
  });
  const model = await modelAt(`http://127.0.0.1:${portOf(server)}/v1`, {}, {}, 3000);
  expect(textOf((await answerOf(model)).message)).toBe("Done");
});

test("goes through the user's proxy, except to this machine", async () => {
  const server = await serverFor(() => ({}));
  const tunnels: unknown[] = [];
  const proxy = (await listen()).on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(Number(new URL(server.url()).port), "127.0.0.1"), socket, () => {});
  });
  const env = { HTTP_PROXY: `127.0.0.1:${portOf(proxy)}` };
  await answerOf(await modelAt(server.url(), {}, env));
  await answerOf(await modelAt("http://model.test/v1", {}, env));
  expect(tunnels).toEqual(["model.test:80"]);
  expect(server.requests).toHaveLength(2);
});
