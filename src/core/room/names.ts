import type { ExecutorName } from "../../protocol/ids.ts";
import type { RoomState } from "../../state/room-state.ts";

const NAME_CHARACTERS = 32;
const LEADING_WORD = /^\s*[@＠]([\p{L}\p{N}][\p{L}\p{N}_-]*)([\s,，:：]*)/u;
/** Chinese needs no space after a name. */
const HAN = /^\p{Script=Han}/u;
const RUNS_INTO_HAN = /^[\w-]+\p{Script=Han}/u;
/** Code that people quote at the start of a remark. Capitalised words, such as `@Override`, are code as well. */
const AT_WORDS = new Set(
  "media import use apply layer keyframes font-face supports container tailwind mixin include param returns throws type deprecated property dataclass staticmethod classmethod override cache ts-ignore ts-expect-error ts-nocheck click input change latest src test tests docs lib".split(
    " ",
  ),
);

export interface Address {
  name: ExecutorName;
  /** The remark without its address. */
  rest: string;
}

/** `@` can address it. */
export function isName(name: string): boolean {
  return name.length <= NAME_CHARACTERS && LEADING_WORD.exec(`@${name}`)?.[1] === name;
}

export function findExecutor(state: RoomState, name: string): ExecutorName | undefined {
  const wanted = name.replace(/^@/, "").toLowerCase();
  return [...state.executors.keys()].find((known) => known.toLowerCase() === wanted);
}

/** Reads a leading `@name`, which need not be an executor yet. Paths and packages such as `@types/node` are none. */
export function addressOf(state: RoomState, text: string): Address | undefined {
  const [whole, word, gap = ""] = LEADING_WORD.exec(text) ?? [];
  if (!whole || !word) return undefined;
  const rest = text.slice(whole.length);
  const known = gap || rest === "" ? findExecutor(state, word) : undefined;
  if (known) return { name: known, rest };

  const joined = [...state.executors.keys()].find(
    (name) => word.slice(0, name.length).toLowerCase() === name.toLowerCase() && HAN.test(word.slice(name.length)),
  );
  if (joined) return { name: joined, rest: `${word.slice(joined.length)}${gap}${rest}` };

  // A word on a line of its own is a decorator.
  const isCode = /^[A-Z]/.test(word) || AT_WORDS.has(word) || RUNS_INTO_HAN.test(word) || /^[\r\n]/.test(gap);
  return gap && rest && isName(word) && !isCode ? { name: word, rest } : undefined;
}

/** A name that `@` can address and that no executor has, as near as may be to the one wished for. */
export function freeName(state: RoomState, wish: string): ExecutorName {
  const stem =
    wish
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, NAME_CHARACTERS - 4) || "helper";
  let name = stem;
  for (let count = 2; findExecutor(state, name); count++) name = `${stem}-${count}`;
  return name;
}
