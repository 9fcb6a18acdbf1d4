import type { Preview, Room } from "../../state/room.ts";
import type { Screen } from "./screen.ts";

/** A preview waits for a gap in the typing, so that it never stands between a key and its echo. */
const GAP_MS = 40;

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
    const timer = setTimeout(async () => {
      const preview = await this.#room.preview?.(prompt.draftOf()).catch(() => undefined);
      if (this.#timer !== timer) return;
      this.preview = preview;
      tui.requestRender();
    }, GAP_MS);
    this.#timer = timer;
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
