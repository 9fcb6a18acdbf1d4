import type { Readable, Writable } from "node:stream";
import type { Room } from "../../state/room.ts";
import { LINE_TOO_LONG, readLines } from "../lines.ts";
import { narrateTo } from "./narrator.ts";

/** `posy` with no terminal: each line in is a remark. When the input ends, work under way is finished first. */
export async function talkInLines(room: Room, input: Readable, output: Writable): Promise<void> {
  narrateTo(output, room);
  const say = (text: string): void => {
    if (text.trim() !== "") room.send({ type: "say", text });
  };
  await readLines(input, say, () => output.write(`posy: ${LINE_TOO_LONG}\n`));
  await room.leave();
}
