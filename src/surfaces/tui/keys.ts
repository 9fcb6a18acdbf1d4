import { UserError } from "../../protocol/errors.ts";
import {
  getKeybindings,
  type KeybindingsConfig,
  KeybindingsManager,
  type KeyId,
  matchesKey,
  setKeybindings,
  TUI_KEYBINDINGS,
} from "./kit.ts";

/** The first key of each is the one that hints name, and reaches Posy in every terminal. */
const DEFAULT_KEYS = {
  stop: ["escape"],
  followUp: ["tab", "alt+enter"],
  sendNow: ["ctrl+s", "ctrl+enter"],
  background: ["ctrl+b"],
  overrule: ["ctrl+t"],
  overruleAs: ["alt+t"],
  recall: ["up", "alt+up"],
  queue: ["ctrl+q", "alt+q"],
  allow: ["alt+y"],
  always: ["alt+a"],
  deny: ["alt+n"],
  expand: ["ctrl+o"],
  externalEditor: ["ctrl+g"],
  pasteImage: ["ctrl+v"],
  clear: ["ctrl+c"],
  quit: ["ctrl+d"],
  suspend: ["ctrl+z"],
} satisfies Record<string, KeyId[]>;

/** Actions that the library carries out. The rest of its own can be bound too, by the names that it gives them. */
const LIBRARY_ACTIONS = {
  submit: "tui.input.submit",
  newLine: "tui.input.newLine",
  search: "tui.altScreen.search",
} as const;
const LIBRARY_KEYS: KeybindingsConfig = {
  "tui.input.newLine": ["ctrl+j", "shift+enter"],
  "tui.altScreen.search": ["ctrl+r", "ctrl+shift+f"],
};

const KEY =
  /^((ctrl|alt|shift|super)\+)*([!-~]|f[1-9]|f1[0-2]|escape|esc|enter|return|tab|space|backspace|delete|insert|home|end|pageUp|pageDown|up|down|left|right)$/i;
const LABELS: Record<string, string> = { escape: "esc", up: "↑", down: "↓" };

export type Action = keyof typeof DEFAULT_KEYS;
export type AnyAction = Action | keyof typeof LIBRARY_ACTIONS;
export type KeySettings = Record<string, string | string[]>;

export class Keys {
  readonly #keys: Record<Action, KeyId[]> = { ...DEFAULT_KEYS };

  constructor(settings: KeySettings = {}) {
    const library = { ...LIBRARY_KEYS };
    const own = Object.entries(settings).map(([action, value]) => ({ action, keys: checkedKeys(action, value) }));
    // A key that the user gives to one action leaves the action that had it.
    for (const action of Object.keys(DEFAULT_KEYS) as Action[])
      this.#keys[action] = this.#keys[action].filter((key) => !own.some(({ keys }) => keys.includes(key)));
    for (const { action, keys } of own) {
      const name = isLibraryAction(action) ? LIBRARY_ACTIONS[action] : action;
      if (Object.hasOwn(DEFAULT_KEYS, name)) this.#keys[name as Action] = keys;
      else if (Object.hasOwn(TUI_KEYBINDINGS, name)) library[name] = keys;
      else
        throw new UserError(
          `The setting keys.${action} names no action. The actions are: ${Object.keys({ ...LIBRARY_ACTIONS, ...DEFAULT_KEYS }).join(", ")}.`,
        );
    }
    setKeybindings(new KeybindingsManager(TUI_KEYBINDINGS, library));
  }

  actionOf(data: string): Action | undefined {
    return (Object.keys(this.#keys) as Action[]).find((action) =>
      this.#keys[action].some((key) => matchesKey(data, key)),
    );
  }

  labels(action: AnyAction): string[] {
    const keys = isLibraryAction(action) ? getKeybindings().getKeys(LIBRARY_ACTIONS[action]) : this.#keys[action];
    return keys.map((key) => key.replace(/\w+$/, (name) => LABELS[name] ?? name));
  }

  /** "ctrl+b background", or nothing if the action has no key. */
  hint(action: AnyAction, effect: string): string | undefined {
    const [label] = this.labels(action);
    return label && `${label} ${effect}`;
  }
}

function isLibraryAction(action: string): action is keyof typeof LIBRARY_ACTIONS {
  return Object.hasOwn(LIBRARY_ACTIONS, action);
}

function checkedKeys(action: string, value: string | string[]): KeyId[] {
  return [value].flat().map((key) => {
    if (!KEY.test(key))
      throw new UserError(
        `The setting keys.${action} holds "${key}", which is no key. Write one like "ctrl+x" or "f2".`,
      );
    return key.toLowerCase() as KeyId;
  });
}
