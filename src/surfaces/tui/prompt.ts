import type { Draft } from "../../protocol/commands.ts";
import { printable } from "../printable.ts";
import { CURSOR_MARKER, Editor, type TUI } from "./kit.ts";
import { clean, clip } from "./text.ts";
import { accent, dim, LIST_THEME } from "./theme.ts";

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
const GUTTER = 3;

/** The editor. It remembers what was pasted, so that the room can tell content from the user's own words. */
export class Prompt extends Editor {
  /** What the editor holds for each paste, where tabs are spaces, and the paste as it came. */
  readonly #pastes = new Map<string, string>();

  constructor(tui: TUI) {
    super(tui, { borderColor: dim, selectList: LIST_THEME }, { paddingX: GUTTER, autocompleteMaxVisible: 8 });
    this.focused = true;
  }

  get isEmpty(): boolean {
    return this.getText() === "";
  }

  draftOf(text = this.getExpandedText().trim()): Draft {
    const pastes = [...this.#pastes].filter(([held]) => text.includes(held));
    // An input method or a dictation tool may deliver the user's own line as a paste.
    const pasted = pastes.map(([, original]) => original).filter((original) => original.includes("\n"));
    return {
      text: pastes.reduce((whole, [held, original]) => whole.replace(held, () => original), text),
      pasted: pasted.length > 0 ? pasted : undefined,
    };
  }

  /** Puts words before the draft, which stays whole. */
  prepend({ text, pasted = [] }: Draft): void {
    for (const paste of pasted) this.#remember(paste);
    this.replace([text, this.getExpandedText()].filter((part) => part !== "").join("\n"));
  }

  /** Takes anyone's text. */
  replace(text: string): void {
    if (text.includes("\t")) for (const line of text.split("\n")) if (line.includes("\t")) this.#remember(line);
    this.setText(printable(text));
  }

  override addToHistory(text: string): void {
    super.addToHistory(clean(text));
  }

  override handleInput(data: string): void {
    if (!data.startsWith(PASTE_START)) {
      super.handleInput(data);
      return;
    }
    const paste = printable(data.slice(PASTE_START.length, -PASTE_END.length).replace(/\r\n?/g, "\n"));
    this.#remember(paste);
    super.handleInput(PASTE_START + paste + PASTE_END);
  }

  draw(width: number, placeholder: string): string[] {
    const lines = this.render(width);
    const first = this.isEmpty ? CURSOR_MARKER + dim(clip(placeholder, width - GUTTER - 1)) : lines[1]?.slice(GUTTER);
    return width > 2 * GUTTER ? lines.with(1, ` ${accent("›")} ${first}`) : lines;
  }

  #remember(paste: string): void {
    const original = paste.trim();
    if (!/[\n\t]/.test(original)) return;
    this.#pastes.set(clean(original), original);
    for (const held of [...this.#pastes.keys()].slice(0, -100)) this.#pastes.delete(held);
  }
}
