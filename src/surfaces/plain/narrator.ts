import type { Writable } from "node:stream";
import type { RoomEvent } from "../../protocol/events.ts";
import type { Room } from "../../state/room.ts";
import { narrate } from "../../views/narrate.ts";
import { printable, spelledOut } from "../printable.ts";

/** Writes the room's events as plain lines, from its greeting on. */
export function narrateTo(output: Writable, room: Room, wanted: (event: RoomEvent) => boolean = () => true): void {
  const write = (event: RoomEvent): void => {
    const text = wanted(event) ? narrate(event, room.snapshot().state) : undefined;
    if (text !== undefined) output.write(`${event.type === "approval-asked" ? spelledOut(text) : printable(text)}\n`);
  };
  for (const event of room.greeting) write(event);
  room.subscribe(write);
}
