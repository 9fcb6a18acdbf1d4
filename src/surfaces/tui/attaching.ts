import { LIMITS } from "../../protocol/limits.ts";
import type { Room } from "../../state/room.ts";
import { imageAt } from "./images.ts";
import type { Screen } from "./screen.ts";

/** Attaches images to the draft: a file that was dropped, pasted or completed, or the one on the clipboard. */
export class Attaching {
  readonly #screen: Screen;
  readonly #room: Room;
  readonly #tell: (message: string) => void;
  #count = 0;

  constructor(screen: Screen, room: Room, tell: (message: string) => void) {
    this.#screen = screen;
    this.#room = room;
    this.#tell = tell;
  }

  /** The path stays in the draft, because the user may mean the file as much as the picture. */
  fromPath(text: string): void {
    const image = imageAt(text, this.#room.snapshot().state.opening?.workspace ?? "");
    if (image === "too-large") this.#refuse();
    else if (image) this.#screen.prompt.attach(text, image);
  }

  async fromClipboard(): Promise<void> {
    const { prompt, words } = this.#screen;
    const image = await (await import("./clipboard.ts")).clipboardImage();
    if (!image) return this.#tell(words.noImage);
    if (image.length > LIMITS.imageBytes) return this.#refuse();
    const name = `[image ${++this.#count}]`;
    prompt.attach(name, { name, data: image.toString("base64") });
    prompt.insertTextAtCursor(`${name} `);
  }

  #refuse(): void {
    this.#tell(this.#screen.words.imageTooLarge(LIMITS.imageBytes / 2 ** 20));
  }
}
