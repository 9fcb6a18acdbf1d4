import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { performance } from "node:perf_hooks";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import type { ModelRequest } from "../protocol/model.ts";
import type { Endpoint } from "./endpoint.ts";
import { wireFor } from "./wires.ts";

const REQUEST: ModelRequest = {
  system: "Rehearsal",
  tools: [{ name: "rehearse", description: "", parameters: { type: "object", properties: {} } }],
  messages: [{ role: "user", text: "Rehearsal" }],
};
const LIMIT_MS = 2000;

const LULL_MS = 20;

const rehearsedApis = new Set<string>();

/** Resolves once the process has had little to do for a moment, as when a room has finished opening. */
export async function lull(): Promise<void> {
  for (let busy = 1; busy > 0.25; ) {
    const before = performance.eventLoopUtilization();
    await sleep(LULL_MS, undefined, { ref: false });
    busy = performance.eventLoopUtilization(before).utilization;
  }
}

/**
 * Runs a request's whole path once, so that its code is loaded and compiled before the user is waiting on it.
 * The request has no key and goes to a listener of its own on loopback: nothing leaves the machine.
 */
export async function rehearse(endpoint: Endpoint): Promise<void> {
  if (rehearsedApis.has(endpoint.spec.api)) return;
  rehearsedApis.add(endpoint.spec.api);

  // Loading holds up the event loop, so it goes in pieces, and remarks are heard between them.
  const { createServer } = await import("node:http");
  await breathe();
  new Headers(); // The SDKs use Node's own, which it loads on first use.
  await breathe();
  await wireFor(endpoint.spec.api).load();
  await breathe();
  const { attempt } = await import("./attempt.ts");
  await breathe();

  const stage = createServer((request, response) => {
    request.resume().on("end", () => response.writeHead(200, { "content-type": "text/event-stream" }).end(":\n\n"));
  });
  try {
    await once(stage.listen(0, "127.0.0.1").unref(), "listening");
    const baseUrl = `http://127.0.0.1:${(stage.address() as AddressInfo).port}`;
    await attempt({ ...endpoint, key: undefined, spec: { ...endpoint.spec, baseUrl } }, REQUEST, {
      signal: AbortSignal.timeout(LIMIT_MS),
      onText() {},
      onProgress() {},
    });
  } finally {
    stage.close().closeAllConnections();
  }
}
