export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";

/** A terminal hands over a long paste in reads of at least this many bytes, each close behind the last. */
const FULL_READ = 1000;
const NEXT_READ_MS = 20;

function hasControlKey(text: string): boolean {
  return /[^\P{Cc}\r\n\t]/u.test(text);
}

/** Words on both sides of a line break, and no control key. */
function isPaste(burst: string): boolean {
  return !hasControlKey(burst) && /[\r\n]/.test(burst.trim());
}

/**
 * Passes keys on, but takes several lines that arrive in one read for a paste. Nobody types that fast, and not every
 * terminal or multiplexer marks a paste.
 */
export function joiningPastes(handle: (data: string) => void): (data: string) => void {
  const keys: string[] = [];
  const flush = (): void => {
    const burst = keys.splice(0);
    const text = burst.join("");
    for (const data of isPaste(text) ? [PASTE_START + text + PASTE_END] : burst) handle(data);
  };
  return (data) => {
    if (keys.push(data) === 1) process.nextTick(flush);
  };
}

/**
 * Passes reads on, but joins and marks those of a long paste, which would otherwise be taken apart into keys. A line
 * break after a single line stays a key. `isMidway` tells whether a marked paste or a key's bytes are still coming.
 */
export function markingLongPastes(handle: (data: string) => void, isMidway: () => boolean): (data: string) => void {
  let held = "";
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    const text = held;
    held = "";
    const paste = isPaste(text) ? text : text.trimEnd();
    if (text !== "") handle(PASTE_START + paste + PASTE_END + text.slice(paste.length));
  };
  return (data) => {
    clearTimeout(timer);
    if ((held !== "" || (!isMidway() && Buffer.byteLength(data) >= FULL_READ)) && !hasControlKey(data)) {
      held += data;
      // After a stall the timer comes before the reads that arrived meanwhile, and the immediate after them.
      const waited = setTimeout(() => setImmediate(() => timer === waited && flush()), NEXT_READ_MS);
      timer = waited;
    } else {
      flush();
      handle(data);
    }
  };
}

/** tmux may write the line breaks inside a paste as it writes ctrl+j and ctrl+m. */
export function pastedIn(data: string): string {
  return data
    .slice(PASTE_START.length, -PASTE_END.length)
    .replaceAll("\x1b[106;5u", "\n")
    .replaceAll("\x1b[109;5u", "\r")
    .replace(/\r\n?/g, "\n");
}
