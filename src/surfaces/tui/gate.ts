/** Long enough to notice that something new is on the screen. */
const SEEN_MS = 500;

/** Lets a key answer a question only once the question has been drawn and the keys have then been still for a moment. */
export class Gate {
  isOpen = false;
  #timer: NodeJS.Timeout | undefined;
  readonly #onOpen: () => void;

  constructor(onOpen: () => void) {
    this.#onOpen = onOpen;
  }

  /** The question is being drawn. */
  shown(): void {
    if (this.#timer) return;
    // After a stall the timer comes before the keys typed meanwhile, and the immediate after them.
    const timer = setTimeout(() => setImmediate(() => this.#timer === timer && this.#open()), SEEN_MS).unref();
    this.#timer = timer;
  }

  /** The wait starts again when the question is next drawn. */
  shut(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.isOpen = false;
  }

  #open(): void {
    this.isOpen = true;
    this.#onOpen();
  }
}
