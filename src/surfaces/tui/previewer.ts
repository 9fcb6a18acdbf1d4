import type { Preview, Room } from "../../state/room.ts";
import type { Screen } from "./screen.ts";

/**
 * Triage holds up the keys while it reads, for longer the longer the draft. So past the first few characters a preview
 * waits for a pause, which also keeps the hint from changing with every letter.
 */
const GAP_MS = { short: 30, long: 280 };
const SHORT_CHARACTERS = 4;

/** Keeps up with what Enter would do with the draft. */
export class Previewer {
  preview: Preview | undefined;
  /** The preview is of the draft as it was a moment ago. */
  isStale = false;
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
    this.isStale = true;
    const gap = prompt.getText().length <= SHORT_CHARACTERS ? GAP_MS.short : GAP_MS.long;
    const timer = setTimeout(async () => {
      const preview = await this.#room.preview?.(prompt.draftOf()).catch(() => undefined);
      if (this.#timer !== timer) return;
      [this.preview, this.isStale] = [preview, false];
      tui.requestRender();
    }, gap);
    this.#timer = timer;
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
