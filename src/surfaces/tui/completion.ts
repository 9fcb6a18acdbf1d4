import { execFile } from "node:child_process";
import type { Language } from "../../protocol/settings.ts";
import { SLASH_COMMANDS } from "../../protocol/slash.ts";
import type { RoomState } from "../../state/room-state.ts";
import { printable } from "../printable.ts";
import {
  type AutocompleteItem,
  type AutocompleteProvider,
  type AutocompleteSuggestions,
  type Editor,
  fuzzyFilter,
} from "./kit.ts";
import { clean, oneLine } from "./text.ts";
import type { LocalCommand } from "./ui.ts";
import { TUI_WORDS } from "./words.ts";

const LIST_FRESH_MS = 5000;
const LIST_BYTES = 16 * 2 ** 20;
/** Ranking is the slow part, so only this many of the files that match at all are ranked. */
const RANKED_FILES = 1000;
const OFFERED = 50;

export interface CommandHelp {
  name: string;
  args: string;
  help: string;
}

export function commandHelp(local: LocalCommand[], language: Language): CommandHelp[] {
  const own = local.map(({ name, args = "", help }) => ({
    name: clean(name),
    args,
    help: oneLine(help[language], 200),
  }));
  const rooms = Object.entries(SLASH_COMMANDS).map(([name, form]) => ({ name, args: form.args, help: form[language] }));
  return [...own, ...rooms.filter(({ name }) => !own.some((command) => command.name === name))];
}

/** Completes `/commands` and their words, `@executors` at the start of a remark, and `@files` anywhere. */
export class Completion implements AutocompleteProvider {
  readonly #state: () => RoomState;
  readonly #commands: LocalCommand[];
  readonly #onCompleted: (text: string) => void;
  #offeredFor = "";
  #files: { at: number; list: Promise<string[]> } | undefined;

  constructor(state: () => RoomState, commands: LocalCommand[], onCompleted: (text: string) => void) {
    this.#onCompleted = onCompleted;
    this.#state = state;
    this.#commands = commands;
  }

  async getSuggestions(
    lines: string[],
    row: number,
    column: number,
    { force }: { force?: boolean },
  ): Promise<AutocompleteSuggestions | null> {
    const before = lines[row]?.slice(0, column) ?? "";
    const prefix = /(@[^\s@]*|[^\s@]*)$/.exec(before.slice(-300))?.[0] ?? "";
    const { settings, executors } = this.#state();
    const isFirstWord = row === 0 && before === prefix;
    const [, name] = (row === 0 && /^\/([a-z]+) /.exec(before)) || [];
    const command = commandHelp(this.#commands, settings.language).find((known) => known.name === name);

    let items: AutocompleteItem[] = [];
    if (isFirstWord && /^\/[^/]*$/.test(prefix)) items = this.#commandsLike(prefix, settings.language);
    else if (prefix.startsWith("@")) {
      const names = isFirstWord ? [...executors.keys()].map((executor) => `@${executor}`) : [];
      const description = TUI_WORDS[settings.language].executor;
      items = [
        ...names.filter((value) => value.startsWith(prefix)).map((value) => ({ value, label: value, description })),
        // A first word that is no file may be naming a new executor.
        ...(await this.#filesLike(prefix.slice(1), isFirstWord)),
      ];
    } else if (command && force) {
      const options = [
        ...(command.args.match(/[a-z][a-z-]+/g) ?? []),
        ...(/NAME/.test(command.args) ? executors.keys() : []),
      ];
      items = options.filter((value) => value.startsWith(prefix)).map((value) => ({ value, label: value }));
    } else if (force && prefix !== "") items = await this.#filesLike(prefix, true);
    this.#offeredFor = before;
    return items.length > 0 ? { items, prefix } : null;
  }

  /** The draft has moved on from the word that the open list is for. */
  lagsBehind(editor: Editor): boolean {
    const { line, col } = editor.getCursor();
    const before = editor.getLines()[line]?.slice(0, col) ?? "";
    return before !== this.#offeredFor && !/@\S*$/.test(before.slice(-300));
  }

  applyCompletion(
    lines: string[],
    cursorLine: number,
    column: number,
    { value }: AutocompleteItem,
    prefix: string,
  ): { lines: string[]; cursorLine: number; cursorCol: number } {
    this.#onCompleted(value);
    const line = lines[cursorLine] ?? "";
    const start = line.slice(0, column - prefix.length);
    const done = `${start}${prefix.startsWith("@") && !value.startsWith("@") && /\S$/.test(start) ? " " : ""}${value} `;
    return { lines: lines.with(cursorLine, done + line.slice(column)), cursorLine, cursorCol: done.length };
  }

  #commandsLike(prefix: string, language: Language): AutocompleteItem[] {
    const aliasesOf = (name: string): string[] => this.#commands.find((local) => local.name === name)?.aliases ?? [];
    return commandHelp(this.#commands, language)
      .filter(({ name }) => [name, ...aliasesOf(name)].some((word) => `/${word}`.startsWith(prefix)))
      .map(({ name, args, help }) => ({
        value: `/${name}`,
        label: `/${name}`,
        description: args ? `${help}  ${args}` : help,
      }));
  }

  /** A file goes in as its bare path, which cannot be taken for an executor's name. */
  async #filesLike(query: string, strictly: boolean): Promise<AutocompleteItem[]> {
    const { opening, settings } = this.#state();
    if (!this.#files || Date.now() - this.#files.at > LIST_FRESH_MS)
      this.#files = { at: Date.now(), list: listFiles(opening?.workspace) };
    const files = await this.#files.list;
    const wanted = query.toLowerCase();
    const containing = files.filter((path) => path.toLowerCase().includes(wanted));
    const candidates =
      containing.length > 0 || strictly ? containing : files.filter((path) => hasInOrder(path, wanted));
    return fuzzyFilter(candidates.slice(0, RANKED_FILES), query, (path) => path)
      .slice(0, OFFERED)
      .map((path) => ({
        value: /\s|^[@!]/.test(path) ? JSON.stringify(path) : path,
        label: path.slice(path.lastIndexOf("/") + 1),
        description: path.includes("/") ? path : TUI_WORDS[settings.language].file,
      }));
  }
}

function hasInOrder(path: string, letters: string): boolean {
  const lower = path.toLowerCase();
  let at = 0;
  for (const letter of letters) {
    at = lower.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** Shortest first. In a vast folder it is whatever was found in time. */
async function listFiles(workspace: string | undefined): Promise<string[]> {
  const { rgPath } = await import("@vscode/ripgrep");
  const args = ["--no-config", "--files", "--null", "--hidden", "--no-require-git", "--glob=!.git"];
  const found = await new Promise<string>((resolve) =>
    execFile(rgPath, args, { cwd: workspace, maxBuffer: LIST_BYTES, timeout: 2000 }, (_, output) => resolve(output)),
  );
  return found
    .split("\0")
    .slice(0, -1)
    .filter((path) => !path.includes("\n") && printable(path) === path)
    .sort((one, other) => one.length - other.length || (one < other ? -1 : 1));
}
