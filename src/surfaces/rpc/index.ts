import type { Readable, Writable } from "node:stream";
import type { RoomEvent } from "../../protocol/events.ts";
import type { Room } from "../../state/room.ts";
import { LINE_TOO_LONG, readLines } from "../lines.ts";
import { parseCommand } from "../parse-command.ts";

/** `posy rpc`: commands in and events out, as JSON Lines. When the input ends, work under way is finished first. */
export async function serveRpc(room: Room, input: Readable, output: Writable): Promise<void> {
  const write = (event: RoomEvent | { type: "ready"; room: string }): void => {
    // A client that reads slowly misses live events, which the next ones replace, and never a journal event.
    if (output.writableNeedDrain && (event.type === "output" || event.type === "progress" || event.type === "pulse"))
      return;
    output.write(`${JSON.stringify(event)}\n`);
  };
  room.subscribe(write);
  write({ type: "ready", room: room.name });
  for (const event of room.greeting) write(event);

  let number = 0;
  const onLine = (line: string): void => {
    number++;
    if (line.trim() === "") return;
    const parsed = parseCommand(line);
    if ("command" in parsed) room.send(parsed.command);
    else write({ ...parsed.error, message: `Line ${number}: ${parsed.error.message}` });
  };
  await readLines(input, onLine, () => write({ type: "error", message: `Line ${++number}: ${LINE_TOO_LONG}` }));
  await room.leave();
}
