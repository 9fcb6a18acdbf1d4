import type { ExecutorName } from "../../protocol/ids.ts";
import type { RoomState } from "../../state/room-state.ts";

const NAME_CHARACTERS = 32;
const LEADING_NAME = /^\s*@([\p{L}\p{N}][\p{L}\p{N}_-]{0,31})(?:[ \t\u3000,，:：]+|$)/u;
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
  return LEADING_NAME.exec(`@${name}`)?.[1] === name;
}

export function findExecutor(state: RoomState, name: string): ExecutorName | undefined {
  const wanted = name.replace(/^@/, "").toLowerCase();
  return [...state.executors.keys()].find((known) => known.toLowerCase() === wanted);
}

/** Reads a leading `@name`, which need not be an executor yet. Paths and packages such as `@types/node` are none. */
export function addressOf(state: RoomState, text: string): Address | undefined {
  const [whole, name] = LEADING_NAME.exec(text) ?? [];
  const known = name === undefined ? undefined : findExecutor(state, name);
  if (whole && known) return { name: known, rest: text.slice(whole.length) };

  // Chinese needs no space after a name.
  const joined = [...state.executors.keys()].find(
    (other) => text.startsWith(`@${other}`) && /^\p{Script=Han}/u.test(text.slice(other.length + 1)),
  );
  if (joined) return { name: joined, rest: text.slice(joined.length + 1) };

  if (!whole || !name || whole.length === text.length || /^[A-Z]/.test(name) || AT_WORDS.has(name)) return undefined;
  return { name, rest: text.slice(whole.length) };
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
