import type { TriageCase, TriageContext } from "../src/protocol/verdict.ts";
import { staysAtReception } from "../src/triage/harm.ts";
import { isBusy } from "../src/triage/rules/index.ts";
import { HAN } from "../src/triage/text.ts";
import type { Dice } from "./dice.ts";

const OPENERS = {
  en: ["ok ", "hey ", "hmm ", "oh ", "um, ", "so ", "uh ", "ah ", "right, ", "sorry, "],
  zh: ["嗯 ", "那个，", "哎 ", "额 ", "诶，", "哦 ", "呃，", "我说，"],
};
const JOINERS = {
  en: [". ", ". also ", ", and ", " and ", ". oh and ", ". btw "],
  zh: ["，", " ", "。", "，另外", "，还有", "，对了"],
};

function languageOf(text: string): "en" | "zh" {
  return HAN.test(text) ? "zh" : "en";
}

function mistype(text: string, dice: Dice): string {
  const words = [...text.matchAll(/[a-z]{4,}/g)];
  if (words.length === 0) return text;
  const word = dice.pick(words);
  const at = word.index + 1 + Math.floor(dice.next() * (word[0].length - 2));
  const [a, b] = [text.charAt(at), text.charAt(at + 1)];
  return text.slice(0, at) + dice.pick([b + a, b, a + a + b]) + text.slice(at + 2);
}

/** The same remark as another person might type it. */
function retype(original: string, dice: Dice): string {
  let text = original;
  const chinese = languageOf(text) === "zh";
  const asks = /^(?:what|why|how|which|where|who|is|are|does|did)\b|[吗呢]$|^(?:什么|为什么|为啥|怎么)/i.test(text);
  if (asks && /[?？]$/.test(text) && dice.chance(0.25)) text = text.slice(0, -1);
  else if (/[\p{L}\p{N}]$/u.test(text) && dice.chance(0.25))
    text += asks ? "?" : dice.pick(chinese ? ["。", "。", "!"] : [".", ".", "!"]);
  if (dice.chance(0.12)) text = chinese ? text.replace(/，/g, " ") : text.replace(/[,']/g, "");
  else if (chinese && dice.chance(0.2)) text = text.replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, "，");
  if (chinese && dice.chance(0.15)) text = text.replace(/(?<=\p{Script=Han}) (?=\w)|(?<=\w) (?=\p{Script=Han})/gu, "");
  if (!chinese && dice.chance(0.1)) text = mistype(text, dice);
  if (dice.chance(0.06)) text = dice.pick(OPENERS[languageOf(text)]) + text;
  if (dice.chance(0.01)) text += ` (${dice.pick(["#", "see #", "item ", ""])}${Math.floor(dice.next() * 900)})`;
  return text;
}

const ASKS = /[?？吗呢]$|^(?:wh|how)|[哪啥几]|什么|多少/i;

/** A remark's part in a compound, if it can have one. Two plain supplements are one act, so they never pair. */
function roleOf({ text, acts: [act, second], tags }: TriageCase): string | undefined {
  if (!act || second || text.length < 3 || text.length > 70) return undefined;
  if (staysAtReception([act])) return ASKS.test(text) ? act.kind : undefined;
  if (act.kind === "redirect") return tags?.includes("contextual") ? undefined : "redirect";
  return act.afterwards ? "afterwards" : act.forbidding ? "forbidding" : act.kind;
}

/** Which parts people put together, in the order spoken. */
const PAIRS = [
  ...["status", "status", "question"].flatMap((asked) =>
    ["supplement", "forbidding", "afterwards", "delegate"].flatMap((order) => [
      [asked, order],
      [asked, order],
      [order, asked],
    ]),
  ),
  ...["status", "status", "question"].flatMap((asked) => [
    ["stop", asked],
    ["redirect", asked],
  ]),
  ["redirect", "forbidding"],
  ["redirect", "afterwards"],
  ["supplement", "afterwards"],
  ["forbidding", "afterwards"],
];

/** Two remarks of one scene, said in one breath. */
function compound(scene: TriageCase[], dice: Dice): TriageCase[] {
  const byRole = (role: string): TriageCase[] => scene.filter((one) => roleOf(one) === role);
  const possible = PAIRS.map((pair) => pair.map(byRole)).filter((pair) => pair.every((some) => some.length > 0));
  const [first, second] = possible.length > 0 ? dice.pick(possible).map((some) => dice.pick(some)) : [];
  if (!first || !second || languageOf(first.text) !== languageOf(second.text)) return [];
  const joiner = dice.pick(JOINERS[languageOf(first.text)]);
  const join = staysAtReception(first.acts) && dice.chance(0.8) ? joiner.replace(/^[.,，。]?/, "?") : joiner;
  const text = first.text.replace(/[?？.。]$/, "") + join + second.text;
  return [{ text, context: first.context, acts: [...first.acts, ...second.acts] }];
}

const NAMES =
  "alice bob carol dave eve max ivy sam kai main worker-2 agent1 api web docs 小王 小李 阿强 老张 前端 后端";
const ADDRESSES = {
  en: ["NAME, TEXT", "NAME, TEXT", "NAME TEXT", "NAME: TEXT", "@NAME TEXT", "hey NAME, TEXT"],
  zh: ["NAME，TEXT", "NAME TEXT", "NAME TEXT", "NAME：TEXT", "@NAME TEXT"],
};

/** A lone executor's scene with a second executor in it, and the remarks addressed to the first by name. */
function withColleague(scene: TriageCase[], other: TriageContext, dice: Dice): TriageCase[] {
  const [[own, crowd], [colleague]] = [scene[0]?.context.executors ?? [], other.executors];
  if (!own?.task || crowd || !colleague) return scene;
  const [name = "", otherName = ""] = dice.shuffled(NAMES.split(" "));
  const executors = [
    { ...own, name },
    { ...colleague, name: otherName },
  ];
  const context = { ...scene[0]?.context, executors: dice.shuffled(executors) };
  return scene.flatMap(({ text, acts: [act, second] }) => {
    if (!act || second || act.kind === "delegate" || (act.kind === "stop" && act.scope === "session")) return [];
    if (act.kind === "question") return { text, context, acts: [act] };
    const addressed = dice.pick(ADDRESSES[languageOf(text)]).replace("NAME", name);
    return { text: addressed.replace("TEXT", () => text), context, acts: [{ ...act, target: name }] };
  });
}

export function scenesOf(cases: TriageCase[]): TriageCase[][] {
  const scenes = new Map<string, TriageCase[]>();
  for (const one of cases) {
    const key = JSON.stringify(one.context);
    scenes.get(key)?.push(one) ?? scenes.set(key, [one]);
  }
  return [...scenes.values()];
}

/** A step whose name says nothing of what it does. */
function opaqueStep(dice: Dice): string | null {
  const word = (): string => Math.floor(dice.next() * 36 ** dice.pick([1, 3, 6])).toString(36);
  const script = `${dice.pick(["/tmp", "/home/dev", ".", "/opt/ci", "scripts"])}/${dice.pick(["run", "task", "go", "step", "work", word()])}`;
  const command = dice.pick([
    `bash ${script}.sh`,
    `sh ${script}.sh`,
    `${script}.sh`,
    `python ${script}.py`,
    `node ${script}.js`,
  ]);
  return dice.chance(0.35)
    ? null
    : `${command} ${dice.pick(["", `/tmp/${word()}/${word()} `])}${Math.floor(dice.next() * 60)}`;
}

const REMARKS_A_BORROWED_SCENE = 10;

/** Puts remarks whose acts hold during any work into other cases' scenes. */
export function placeAnywhere(remarks: TriageCase[], scenes: TriageCase[], dice: Dice): TriageCase[] {
  const contexts = scenes.map(({ context }) => context).filter((one) => one.executors.length === 1 && isBusy(one));
  const place = (some: TriageCase[], opaqueShare: number): TriageCase[] => {
    let context: TriageContext = { executors: [] };
    return dice.shuffled(some).map((remark, index) => {
      if (index % REMARKS_A_BORROWED_SCENE === 0) {
        const borrowed = dice.pick(contexts);
        const executors = borrowed.executors.map((executor) => ({ ...executor, running: opaqueStep(dice) }));
        context = dice.chance(opaqueShare) ? { executors } : borrowed;
      }
      return { ...remark, context };
    });
  };
  // A bare "use yarn instead" voids a step that might be anything, but not one that plainly has nothing to do with it.
  const needOpaque = remarks.filter(({ tags }) => tags?.includes("contextual"));
  const others = remarks.filter((remark) => !needOpaque.includes(remark));
  return [...place(needOpaque, 1), ...place(others, 0.5)];
}

/** One epoch's worth of cases: every case retyped, some with a second executor, and compounds made from them. */
export function augment(cases: TriageCase[], dice: Dice): TriageCase[] {
  return scenesOf(cases).flatMap((written) => {
    const scene = dice.chance(0.06) ? withColleague(written, dice.pick(cases).context, dice) : written;
    const original = scene[0]?.context ?? { executors: [] };
    const context = { ...original, executors: dice.shuffled(original.executors) };
    const all = dice.chance(0.3) ? [...scene, ...compound(scene, dice)] : scene;
    return all.map((one) => ({ ...one, context, text: retype(one.text, dice) }));
  });
}
