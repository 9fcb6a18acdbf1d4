import type { Draft } from "../../protocol/commands.ts";
import { printable } from "../printable.ts";
import { PASTE_END, PASTE_START, pastedIn } from "./bursts.ts";
import type { Attachment } from "./images.ts";
import { CURSOR_MARKER, Editor, type TUI } from "./kit.ts";
import { clean, clip } from "./text.ts";
import { accent, dim, LIST_THEME } from "./theme.ts";

const GUTTER = 3;
const REMEMBERED = 100;
/** No input method delivers a line this long. */
const LONG_LINE = 1000;

export type Outgoing = Draft & { images?: Attachment[] };

/** An input method or a dictation tool may deliver the user's own line as a paste. */
function isContent(paste: string): boolean {
  return paste.includes("\n") || paste.length > LONG_LINE;
}

/** The editor. It remembers what was pasted, so that the room can tell content from the user's own words. */
export class Prompt extends Editor {
  /** Hears of each paste. */
  onPaste: ((text: string) => void) | undefined;
  /** What the editor holds for each paste, where tabs are spaces, and the paste as it came. */
  readonly #pastes = new Map<string, string>();
  /** An image goes along for as long as the words that stand for it are in the draft. */
  readonly #images = new Map<string, Attachment>();

  constructor(tui: TUI) {
    super(tui, { borderColor: dim, selectList: LIST_THEME }, { paddingX: GUTTER, autocompleteMaxVisible: 8 });
    this.focused = true;
  }

  get isEmpty(): boolean {
    return this.getText() === "";
  }

  draftOf(text = this.getExpandedText().trim()): Draft {
    const pastes = [...this.#pastes].filter(([held]) => text.includes(held));
    const pasted = pastes.map(([, original]) => original).filter(isContent);
    return {
      text: pastes.reduce((whole, [held, original]) => whole.replace(held, () => original), text),
      pasted: pasted.length > 0 ? pasted : undefined,
    };
  }

  imagesIn(text = this.getText()): Attachment[] {
    return [...this.#images].filter(([words]) => text.includes(words)).map(([, image]) => image);
  }

  /** The draft with its images, which a later mention of the same file then does not send again. */
  outgoing(text = this.getExpandedText().trim()): Outgoing {
    const images = this.imagesIn(text);
    this.#images.clear();
    return { ...this.draftOf(text), images: images.length > 0 ? images : undefined };
  }

  attach(words: string, image: Attachment): void {
    this.#images.set(words, image);
  }

  /** Puts words before the draft, which stays whole. */
  prepend({ text, pasted = [], images = [] }: Outgoing): void {
    const draft = this.draftOf(this.getExpandedText());
    for (const image of images) this.attach(text.includes(image.name) ? image.name : clean(text), image);
    this.replace({
      text: [text, draft.text].filter((part) => part !== "").join("\n"),
      pasted: [...pasted, ...(draft.pasted ?? [])],
    });
  }

  /** Takes anyone's text. What was pasted goes in as a paste again, so that a long one is folded. */
  replace({ text, pasted = [] }: Draft): void {
    this.setText("");
    let rest = text;
    for (const paste of pasted.toSorted((one, other) => text.indexOf(one) - text.indexOf(other))) {
      const at = rest.indexOf(paste);
      if (at < 0) continue;
      this.#insert(rest.slice(0, at));
      this.#paste(paste);
      rest = rest.slice(at + paste.length);
    }
    this.#insert(rest);
  }

  override addToHistory(text: string): void {
    super.addToHistory(clean(text));
  }

  override handleInput(data: string): void {
    if (data.startsWith(PASTE_START)) this.onPaste?.(this.#paste(pastedIn(data)).trim());
    else super.handleInput(data);
  }

  draw(width: number, placeholder: string): string[] {
    const lines = this.render(width);
    const first = this.isEmpty ? CURSOR_MARKER + dim(clip(placeholder, width - GUTTER - 1)) : lines[1]?.slice(GUTTER);
    if (width <= 2 * GUTTER) return lines;
    // Completions stand above the box, so that the caret stays where it is as they come and go.
    const list = lines.splice(lines.findLastIndex((line) => !line.startsWith(" ")) + 1);
    return [...(list.length > 0 ? ["", ...list] : []), ...lines.with(1, ` ${accent("›")} ${first}`)];
  }

  #insert(text: string): void {
    const safe = printable(text);
    for (const line of safe.split("\n")) if (line.includes("\t")) this.#remember(line);
    this.insertTextAtCursor(safe);
  }

  #paste(text: string): string {
    const safe = printable(text);
    this.#remember(safe);
    super.handleInput(PASTE_START + safe + PASTE_END);
    return safe;
  }

  #remember(paste: string): void {
    const original = paste.trim();
    if (!isContent(original) && !original.includes("\t")) return;
    this.#pastes.set(clean(original), original);
    for (const held of [...this.#pastes.keys()].slice(0, -REMEMBERED)) this.#pastes.delete(held);
  }
}
