import type { ExecutorContext, TriageContext } from "../../protocol/verdict.ts";
import { type Mention, mentionsIn } from "../names.ts";
import { clip, HAN, normalise, termsOf } from "../text.ts";
import { ngramsOf } from "./ngrams.ts";
import { SEPARATOR, START, type Tokenizer } from "./tokenizer.ts";

/** Facts about a token, one bit each. The network has a learned vector for every bit. */
const MARKS = [
  // Which part of the context a token is.
  ...["name", "task", "running", "background", "reply"],
  // Where else a word of the remark occurs.
  ...["isName", "inTask", "inRunning", "inBackground", "inReply", "quoted"],
  // The state of the room, on the remark's first token.
  ...["idle", "generating", "looking", "editing", "several", "jobs", "asked"],
] as const;
type Mark = (typeof MARKS)[number];

function bits(facts: Partial<Record<Mark, boolean>>): number {
  return MARKS.reduce((sum, mark, bit) => (facts[mark] ? sum | (1 << bit) : sum), 0);
}

const REMARK_HEAD = 32;
const REMARK_TAIL = 18;
const MOST_CANDIDATES = 4;
/** Tokens for each part of the context, by how many executors share the room. */
const BUDGETS = [
  { name: 0, task: 14, running: 22, background: 8, reply: 18 },
  { name: 3, task: 10, running: 10, background: 4, reply: 8 },
  { name: 2, task: 8, running: 7, background: 3, reply: 0 },
  { name: 2, task: 6, running: 5, background: 2, reply: 0 },
] as const;
/** No part of the context needs more characters than this to fill its budget. */
const PART_LENGTH = 400;
export const MOST_TOKENS = 128;

export interface Token {
  id: number;
  marks: number;
}

/** An executor that the remark may be aimed at. */
export interface Candidate {
  name: string;
  /** Its tokens in the context. */
  start: number;
  end: number;
  /** Plain evidence that it is meant, each from 0 to 1. */
  hints: number[];
}

/** What the network reads. Training prepares its data with this same code. */
export interface Input {
  context: Token[];
  remark: Token[];
  /** Empty when there is only one executor. */
  candidates: Candidate[];
  /** Rows of the n-gram table. */
  ngrams: number[];
  /** The middle of the remark was left out. */
  clipped: boolean;
}

/** Paths, flags and camelCase as plain words, which is how users speak of them. */
function asWords(command: string): string {
  return normalise(
    clip(command, PART_LENGTH)
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[^\p{L}\p{N}&|]+/gu, " "),
  );
}

interface Described {
  executor: ExecutorContext;
  name: string;
  task: string;
  running: string;
  background: string;
}

function describe(executor: ExecutorContext): Described {
  const idle = executor.task === null;
  return {
    executor,
    name: asWords(executor.name),
    task: idle ? "idle" : normalise(clip(executor.task ?? "", PART_LENGTH)),
    running: executor.running ? asWords(executor.running) : idle ? "" : "thinking",
    background: asWords(executor.background?.join(" & ") ?? ""),
  };
}

function occursIn(part: string): (term: string) => boolean {
  const terms = new Set(termsOf(part));
  return (term) => terms.has(term) || (term.length > 3 && part.includes(term.replace(/(?:ing|ed|s)$/, "").padEnd(3)));
}

function sharedTerms(text: string, { task, running, background }: Described): string[] {
  return [...new Set(termsOf(text))].filter(occursIn(`${task} ${running} ${background}`));
}

/** The executors that the remark names, or else those that it has most words in common with. */
function shortlist(text: string, mentions: Mention[], { executors }: TriageContext): Described[] {
  const names = [...new Set(mentions.map(({ name }) => name))];
  const named = names.flatMap((name) => executors.filter((executor) => executor.name === name));
  const all = (named.length > 0 ? named : executors).map(describe);
  if (named.length === 0 && all.length > MOST_CANDIDATES) {
    const shared = new Map(all.map((one) => [one, sharedTerms(text, one).length]));
    all.sort((a, b) => (shared.get(b) ?? 0) - (shared.get(a) ?? 0));
  }
  return all.slice(0, MOST_CANDIDATES);
}

function hintsFor(text: string, mentions: Mention[], one: Described, all: Described[]): number[] {
  const mention = mentions.find(({ name }) => name === one.executor.name);
  const others = new Set(all.flatMap((other) => (other === one ? [] : sharedTerms(text, other))));
  const own = sharedTerms(text, one).filter((term) => !others.has(term)).length;
  return [
    mention !== undefined,
    mention !== undefined && mention === mentions[0],
    mention?.start === 0,
    mention !== undefined && all.length > 1,
    one.executor.task === null,
    own > 0,
    own > 1,
    own === 0 && others.size > 0,
  ].map(Number);
}

/** The marks of each character of the remark. */
function markCharacters(text: string, mentions: Mention[], shown: Described[], reply: string): Uint32Array {
  const marks = new Uint32Array(text.length);
  const mark = (start: number, end: number, value: number): void => {
    for (let at = start; at < end; at++) marks[at] = (marks[at] ?? 0) | value;
  };
  const [inTask, inRunning, inBackground] = (["task", "running", "background"] as const).map((part) =>
    occursIn(shown.map((one) => one[part]).join(" ")),
  );
  const inReply = occursIn(reply);
  for (const { 0: first, index } of text.matchAll(/[a-z0-9]+|\p{Script=Han}(?=\p{Script=Han})/gu)) {
    const term = HAN.test(first) ? text.slice(index, index + 2) : first;
    const found = { inTask: inTask?.(term), inRunning: inRunning?.(term), inBackground: inBackground?.(term) };
    mark(index, index + term.length, bits({ ...found, inReply: inReply(term) }));
  }
  for (const { 0: quote, index } of text.matchAll(/"[^"]*"|`[^`]+`|“[^“”]*”|「[^「」]*」/g)) {
    mark(index, index + quote.length, bits({ quoted: true }));
  }
  for (const { start, end } of mentions) mark(start, end, bits({ isName: true }));
  return marks;
}

function roomMarks(shown: Described[], several: boolean, reply: string): number {
  const busy = shown.filter(({ executor }) => executor.task !== null);
  const allRun = (pattern: RegExp): boolean => busy.length > 0 && busy.every(({ running }) => pattern.test(running));
  return bits({
    idle: busy.length === 0,
    generating: allRun(/^thinking$/),
    looking: allRun(/^(?:read|grep|glob|find|ls|list|search|cat|rg|git (?:log|diff|status|show))\b/),
    editing: allRun(/^(?:edit|write)\b/),
    several,
    jobs: shown.some(({ background }) => background !== ""),
    asked: reply.endsWith("?"),
  });
}

/** Turns a remark, already clipped to a readable length, and its context into tokens. */
export function encode(tokenizer: Tokenizer, remarkText: string, room: TriageContext): Input {
  const text = normalise(remarkText.trim().replace(/[\r\n]+/g, " ¶ "));
  const several = room.executors.length > 1;
  const mentions = several ? mentionsIn(text, room) : [];
  const shown = shortlist(text, mentions, room);
  const reply = normalise(room.lastReply?.slice(-PART_LENGTH) ?? "");
  const budget = BUDGETS[shown.length - 1] ?? BUDGETS[0];

  const context: Token[] = [{ id: START, marks: 0 }];
  const add = (part: keyof typeof budget, words: string): void => {
    const ids = tokenizer.cut(words).flatMap(({ id, start, end }) => (words.slice(start, end) === " " ? [] : [id]));
    // A reply's end holds its question or its next move.
    const kept = part === "reply" ? ids.slice(Math.max(0, ids.length - budget.reply)) : ids.slice(0, budget[part]);
    context.push(...kept.map((id) => ({ id, marks: bits({ [part]: true }) })));
  };
  const candidates = shown.map((one) => {
    const start = context.length;
    for (const part of ["name", "task", "running", "background"] as const) add(part, one[part]);
    const end = context.push({ id: SEPARATOR, marks: 0 });
    return { name: one.executor.name, start, end, hints: several ? hintsFor(text, mentions, one, shown) : [] };
  });
  add("reply", reply);

  const marks = markCharacters(text, mentions, shown, reply);
  const pieces = tokenizer.cut(text);
  const clipped = pieces.length > REMARK_HEAD + REMARK_TAIL;
  const tokens = pieces.map(({ id, start, end }) => ({
    id,
    marks: marks.subarray(start, end).reduce((a, b) => a | b, 0),
  }));
  if (clipped) tokens.splice(REMARK_HEAD, pieces.length - REMARK_HEAD - REMARK_TAIL, { id: SEPARATOR, marks: 0 });
  const remark = [{ id: START, marks: roomMarks(shown, several, reply) }, ...tokens, { id: SEPARATOR, marks: 0 }];
  return { context, remark, candidates: several ? candidates : [], ngrams: ngramsOf(text, remark), clipped };
}
