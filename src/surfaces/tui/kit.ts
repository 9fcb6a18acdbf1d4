// The library's index also loads its Markdown parser, which the first frame must not wait for.
export type {
  AutocompleteItem,
  AutocompleteProvider,
  AutocompleteSuggestions,
} from "@earendil-works/pi-tui/dist/autocomplete.js";
export { Editor } from "@earendil-works/pi-tui/dist/components/editor.js";
export { Input } from "@earendil-works/pi-tui/dist/components/input.js";
export { ScrollView } from "@earendil-works/pi-tui/dist/components/scroll-view.js";
export { SelectList, type SelectListTheme } from "@earendil-works/pi-tui/dist/components/select-list.js";
export { VStack } from "@earendil-works/pi-tui/dist/components/v-stack.js";
export { fuzzyFilter } from "@earendil-works/pi-tui/dist/fuzzy.js";
export {
  getKeybindings,
  type KeybindingsConfig,
  KeybindingsManager,
  setKeybindings,
  TUI_KEYBINDINGS,
} from "@earendil-works/pi-tui/dist/keybindings.js";
export { isKeyRepeat, type KeyId, matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
export { ProcessTerminal, resolveEscapeTimeoutMs } from "@earendil-works/pi-tui/dist/terminal.js";
export { setCapabilities } from "@earendil-works/pi-tui/dist/terminal-image.js";
export { type Component, CURSOR_MARKER, type Focusable, type TUI } from "@earendil-works/pi-tui/dist/tui.js";
export { TuiAltScreen } from "@earendil-works/pi-tui/dist/tui-alt-screen.js";
export {
  getWordSegmenter,
  sliceByColumn,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui/dist/utils.js";
