/** The key belongs to an input method. Safari ends the composition first, and tells only by this key code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** On a touch screen, Enter makes a new line and the button sends. */
export function isSubmit(event: KeyboardEvent): boolean {
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  return event.key === "Enter" && !event.shiftKey && (isChord || !isTouch());
}

export function isTouch(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}
