import type { CommandOf } from "../../../protocol/commands.ts";

export type Said = Pick<CommandOf<"say">, "text" | "pasted" | "images">;

/** A text box that holds more than this is slow to type in. */
const BOX_CHARACTERS = 4000;

/** What is in the composer. */
export interface Composition {
  text: string;
  /** The parts of `text` that were pasted. */
  pasted: string[];
  /** Long pastes, kept out of the box. They follow the text. */
  clips: string[];
  images: NonNullable<Said["images"]>;
}

export const BLANK: Composition = { text: "", pasted: [], clips: [], images: [] };

export function isBlank({ text, clips, images }: Composition): boolean {
  return text.trim() === "" && clips.length + images.length === 0;
}

export function isLong(paste: string): boolean {
  return paste.length > BOX_CHARACTERS;
}

export function saidOf({ text, pasted, clips, images }: Composition): Said {
  const words = text.trim();
  const pastes = [...pasted.filter((paste) => words.includes(paste)), ...clips];
  return {
    text: [words, ...clips].filter((part) => part !== "").join("\n\n"),
    pasted: pastes.length > 0 ? pastes : undefined,
    images: images.length > 0 ? images : undefined,
  };
}

/** Puts words that the room did not take before the draft, which stays whole. */
export function withReturned(draft: Composition, { text, pasted = [], images = [] }: Said): Composition {
  const clips = pasted.filter(isLong);
  const words = clips.reduce((rest, clip) => rest.replace(clip, ""), text).trim();
  return {
    text: [words, draft.text].filter((part) => part !== "").join("\n"),
    pasted: [...pasted.filter((paste) => !isLong(paste)), ...draft.pasted],
    clips: [...clips, ...draft.clips],
    images: [...images, ...draft.images],
  };
}
