import type { Writable } from "node:stream";
import { textOf } from "../../protocol/model.ts";
import type { Room } from "../../state/room.ts";
import { EXIT } from "../exit-status.ts";
import { printable } from "../printable.ts";
import { narrateTo } from "./narrator.ts";

/** `posy -p TASK`: the final answer goes to `output`, the work to `log`. Resolves with the exit status. */
export async function runTask(room: Room, task: string, output: Writable, log: Writable): Promise<number> {
  const seen = { answer: "", failed: false, refused: false, commandFailed: false };
  room.subscribe((event) => {
    const ofSubagent = "executor" in event && !room.snapshot().state.executors.has(event.executor ?? "");
    if (event.type === "responded" && !ofSubagent) seen.answer = textOf(event.message);
    if (event.type === "reply") Object.assign(seen, { answer: event.text, commandFailed: event.failed === true });
    if (event.type === "error" || (event.type === "announced" && event.about === "failed")) seen.failed = true;
    if (event.type === "call-ended" && event.outcome === "denied") seen.refused = true;
  });
  narrateTo(
    log,
    room,
    (event) =>
      !["receipt", "reply", "pulse"].includes(event.type) &&
      !(event.type === "responded" && event.message.parts.every(({ type }) => type !== "call")),
  );

  room.send({ type: "say", text: task, as: { kind: "delegate" } });
  await room.leave();

  if (seen.failed) return EXIT.failed;
  if (seen.commandFailed) {
    log.write(`posy: ${printable(seen.answer)}\n`);
    return EXIT.badUsage;
  }
  if (seen.answer !== "") output.write(`${printable(seen.answer)}\n`);
  if (seen.refused)
    log.write(
      "posy: A call needed approval and was refused. To let such calls run, add --approve edits or --approve all.\n",
    );
  return seen.refused ? EXIT.refused : EXIT.done;
}
