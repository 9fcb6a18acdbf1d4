import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../protocol/errors.ts";
import type { RoomEvent } from "../../protocol/events.ts";
import type { Room } from "../../state/room.ts";
import { narrateTo } from "../../surfaces/plain/narrator.ts";
import { DEMO_SCRIPT } from "./script.ts";

const BETWEEN_REMARKS_MS = 600;
const GIVE_UP_MS = 30_000;

/** Talks over the work as a user would, through the same `say` and the same triage, and times each remark. */
export async function playScriptedUser(room: Room, output: Writable): Promise<void> {
  const script = DEMO_SCRIPT[room.snapshot().state.settings.language];
  const next = (type: RoomEvent["type"]): Promise<number> =>
    new Promise((resolve, reject) => {
      const limit = setTimeout(
        () => reject(new UserError(`The demo gave up waiting for "${type}". The lines above show why.`)),
        GIVE_UP_MS,
      );
      const unsubscribe = room.subscribe((event) => {
        if (event.type !== type) return;
        unsubscribe();
        clearTimeout(limit);
        resolve(performance.now());
      });
    });
  const say = async (text: string, until: RoomEvent["type"]): Promise<number> => {
    output.write(`\n${script.you}: ${text}\n`);
    const [effect, start] = [next(until), performance.now()];
    room.send({ type: "say", text });
    return (await effect) - start;
  };

  const delays: string[] = [];
  const interject = async (act: keyof typeof script.delays, until: RoomEvent["type"]): Promise<void> => {
    await sleep(BETWEEN_REMARKS_MS);
    delays.push(`${(await say(script[act], until)).toFixed(1).padStart(8)} ms  ${script.delays[act]}`);
  };

  output.write(`${script.intro}\n`);
  narrateTo(output, room);
  await say(script.task, "output");
  await interject("status", "reply");
  await interject("supplement", "queued");
  await interject("redirect", "request-started");
  await next("call-ended");
  await next("output");
  await interject("stop", "stopped");
  await room.leave();
  output.write(`\n${script.summary}\n${delays.join("\n")}\n`);
}
