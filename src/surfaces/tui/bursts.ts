export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";

/** Words on both sides of a line break, and no control key. */
function isPaste(burst: string): boolean {
  return !/[^\P{Cc}\r\n\t]/u.test(burst) && /[\r\n]/.test(burst.trim());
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

/** tmux may write the line breaks inside a paste as it writes ctrl+j and ctrl+m. */
export function pastedIn(data: string): string {
  return data
    .slice(PASTE_START.length, -PASTE_END.length)
    .replaceAll("\x1b[106;5u", "\n")
    .replaceAll("\x1b[109;5u", "\r")
    .replace(/\r\n?/g, "\n");
}
