import { client } from "@agentclientprotocol/sdk";
import type { Driver, Surroundings } from "../driver.ts";
import { Channel } from "./channel.ts";
import { connect, greet, openSession } from "./connection.ts";
import { AcpDriver } from "./driver.ts";
import { mannersOf } from "./manners.ts";

/** Drives any agent that speaks the Agent Client Protocol. */
export async function connectAcp(around: Surroundings): Promise<Driver> {
  // Until there is one, all that comes is the replay of an old session.
  let driver: AcpDriver | undefined;
  const app = client({ name: "posy" })
    .onNotification("session/update", ({ params }) => driver?.update(params))
    .onRequest(
      "session/request_permission",
      ({ params }) => driver?.ask(params) ?? { outcome: { outcome: "cancelled" } },
    )
    .onNotification("_claude/sdkMessage", Object, ({ params: { message } }) => {
      const parts = [message?.message?.content].flat();
      if (message?.isReplay) driver?.receipts.echoed(parts.map((part) => part?.text ?? part).join("\n"));
    })
    .onNotification("_posy/read", Object, ({ params: { remarks = [] } }) => {
      for (const remark of remarks) driver?.receipts.readById(remark);
    })
    .onRequest("craft/drainMidTurnQueue", Object, () => ({
      items: driver?.steering.pull() ?? [],
      hasQueuedPrompt: false,
    }));

  const connection = connect(app, around);
  const greeting = await greet(connection, around);
  const manners = mannersOf(greeting);
  const id = await openSession(connection, greeting, manners, around);
  const seesImages = greeting.agentCapabilities?.promptCapabilities?.image === true;
  driver = new AcpDriver(new Channel(connection, id, seesImages), manners, around);
  return driver;
}
