import type { RemarkId } from "../protocol/ids.ts";
import type { Room } from "../state/room.ts";

/** Ids as short as the room's own, since users type them, for a client that must know a remark's id before it is heard. */
export function remarkIds(room: Room): () => RemarkId {
  let number = 0;
  return () => {
    const { remarks } = room.snapshot().state;
    do number = Math.max(number, remarks.size) + 1;
    while (remarks.has(`r${number}`));
    return `r${number}`;
  };
}
