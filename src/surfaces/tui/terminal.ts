import type { StdinBuffer } from "@earendil-works/pi-tui/dist/stdin-buffer.js";
import { markingLongPastes } from "./bursts.ts";
import { ProcessTerminal, resolveEscapeTimeoutMs } from "./kit.ts";

const ESC = "\x1b";
/** Presses, drags and the wheel, but not every movement. */
const MOUSE_MODES = [1000, 1002, 1004, 1006];

/** The process's terminal, with an Esc that waits for nothing, and a mouse that can be taken after the first frame. */
export class Terminal extends ProcessTerminal {
  #hasMouse = false;

  takeMouse(): void {
    this.#hasMouse = true;
    this.#setMouse("h");
  }

  override start(onInput: (data: string) => void, onResize: () => void): void {
    super.start(onInput, onResize);
    this.#setMouse("h");
    const pending: StdinBuffer = Reflect.get(this, "stdinBuffer");
    const isMidway = (): boolean => Reflect.get(pending, "pasteMode") || pending.getBuffer() !== "";
    Object.assign(pending, { process: markingLongPastes(pending.process.bind(pending), isMidway) });
    // Over SSH, or where the user has asked for a longer wait, a key's bytes may really arrive apart.
    if (resolveEscapeTimeoutMs() === resolveEscapeTimeoutMs({})) process.stdin.on("data", this.#hurryEscape);
  }

  override stop(): void {
    process.stdin.off("data", this.#hurryEscape);
    this.#setMouse("l");
    super.stop();
  }

  /** A local terminal writes a key's bytes at once, so a read of ESC alone is the key and starts no sequence. */
  readonly #hurryEscape = (data: string): void => {
    const pending: StdinBuffer | undefined = Reflect.get(this, "stdinBuffer");
    if (data === ESC && pending?.getBuffer() === ESC) for (const key of pending.flush()) pending.emit("data", key);
  };

  #setMouse(state: "h" | "l"): void {
    if (this.#hasMouse) this.write(MOUSE_MODES.map((mode) => `${ESC}[?${mode}${state}`).join(""));
  }
}
