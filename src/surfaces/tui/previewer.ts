import type { Preview, Room } from "../../state/room.ts";
import type { Screen } from "./screen.ts";

/**
 * Triage holds up the keys while it reads, so a preview waits for a gap in the typing. In the middle of a word it waits
 * for a real pause, which also keeps the hint from changing with every letter.
 */
const GAP_MS = { afterWord: 30, inWord: 200 };

/** Keeps up with what Enter would do with the draft. */
export class Previewer {
  preview: Preview | undefined;
  readonly #screen: Screen;
  readonly #room: Room;
  #timer: NodeJS.Timeout | undefined;

  constructor(screen: Screen, room: Room) {
    this.#screen = screen;
    this.#room = room;
  }

  /** The draft, or the work that it speaks of, has changed. */
  refresh(): void {
    const { prompt, tui } = this.#screen;
    this.cancel();
    if (prompt.isEmpty || /^\/[^\s/]*(\s|$)/.test(prompt.getText())) {
      this.preview = undefined;
      return;
    }
    const gap = /[\p{L}\p{N}]/u.test(prompt.getText().slice(-1)) ? GAP_MS.inWord : GAP_MS.afterWord;
    const timer = setTimeout(async () => {
      const preview = await this.#room.preview?.(prompt.draftOf()).catch(() => undefined);
      if (this.#timer !== timer) return;
      this.preview = preview;
      tui.requestRender();
    }, gap);
    this.#timer = timer;
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
