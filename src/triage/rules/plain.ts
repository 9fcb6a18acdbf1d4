import type { Act } from "../../protocol/verdict.ts";

/** A common way to say one thing. `sure` marks those that mean nothing else while an executor is busy. */
interface Phrasing {
  pattern: RegExp;
  act: Act;
  sure?: boolean;
}

const STOP: Act = { kind: "stop", scope: "session" };
const REDIRECT: Act = { kind: "redirect" };
const SUPPLEMENT: Act = { kind: "supplement" };
const AFTERWARDS: Act = { kind: "supplement", afterwards: true };
const FORBIDDING: Act = { kind: "supplement", forbidding: true };
const QUESTION: Act = { kind: "question" };
const STATUS: Act = { kind: "status" };
const DELEGATE: Act = { kind: "delegate" };

/** The first that matches wins. */
const PHRASINGS: Phrasing[] = [
  {
    pattern:
      /^(?:(?:no|nope|wait|actually)\W+)*(?:stop|cancel|abort|kill|drop|scrap|skip|don't (?:run|do|use)|not) ?(?:that|this|it)?(?: one| command)?[,.;!] ?(?:and |just )?(?:(?:use|run|try|do) .+ instead|switch to .+)\W*$/,
    act: REDIRECT,
    sure: true,
  },
  {
    pattern:
      /^(?:不对|不|等等)?[, ]*(?:停下?|(?:别|不要)[跑用做]这个了?|别跑了)[,。! ]*(?:改[用跑成]|换[用成])[^?吗]+$/,
    act: REDIRECT,
    sure: true,
  },
  {
    pattern:
      /^(?:when|once|after) (?:that|this|it|you)(?:'s|'re| is| are| has| have)? (?:all )?(?:done|finished|finishes|complete|completes), (?!stop|pause|wait|.*\b(?:don'?t|not|never|without)\b)[^?]+$/,
    act: AFTERWARDS,
    sure: true,
  },
  { pattern: /^等?(?:这个|你)?[做跑弄搞干]完了?(?:之后|以后|后),? ?再[^?停别不]+$/, act: AFTERWARDS, sure: true },
  {
    pattern:
      /^(?:keep going|carry on|continue|go on|go ahead)\W+(?:but|just) (?:please )?(?:don't|do not|never) (?!forget|stop|worry)[^?]+$/,
    act: FORBIDDING,
    sure: true,
  },
  {
    pattern: /^(?:继续|接着).{0,2}[, ]+(?:但是?|不过|就是)先?(?:别|不要)(?![忘停])[^?]+$/,
    act: FORBIDDING,
    sure: true,
  },
  {
    pattern: /^what(?:'s| is) the difference between (?!.*\b(?:th[eiao]\w*|your?|our|my)\b)[\w ]+ and [\w ]+\??$/,
    act: QUESTION,
    sure: true,
  },
  { pattern: /^(?!.*[这那你我])[^,。?]+[和与跟][^,。?]+有(?:什么|啥)(?:区别|不同)\??$/, act: QUESTION, sure: true },
  {
    pattern:
      /^(?:(?:please |no,? )?(?:don'?t|do not|no need to) (?:stop|pause)|先?(?:别|不要|不用)停(?:下来?)?[啊哈]?)(?:[, ]+(?:keep going|carry on|继续|接着.?))?[ .!。]*$/,
    act: SUPPLEMENT,
    sure: true,
  },
  {
    // One clause only, with no word of time, of negation or of other work.
    pattern:
      /^(?!.*\b(?:when|once|after\w*|later|then|end|not|don'?t|never|without|instead|separate\w*|unrelated|someone)\b)(?:(?:oh|ok|and|please),? )*also (?:add|write|include|cover|update|document|make sure)\b(?:[^?,;.]|\.\w)+\.?$/,
    act: SUPPLEMENT,
    sure: true,
  },
  {
    pattern: /^(?!.*[?,。;别不完后等吗呢问看查说另人])顺[便手](?=.*(?:[补加]|更新)).+$/,
    act: SUPPLEMENT,
    sure: true,
  },

  {
    pattern: /\b(?:when|once|after)\b.{0,30}\b(?:done|finish\w*)\b|\bafterwards\b|完了?(?:之后|以后|后|再)/,
    act: AFTERWARDS,
  },
  { pattern: /\binstead\b|\bwrong\b|^(?:no|nope)\b|改用|换成|不对|错了/, act: REDIRECT },
  { pattern: /\b(?:don't|do not) (?:stop|forget)\b|别停|别忘/, act: SUPPLEMENT },
  {
    pattern: /^(?:wait|hold on|hang on|pause)\b|^先?(?:等一?下|等等|稍等|暂停)/,
    act: { kind: "stop", scope: "pause" },
  },
  { pattern: /^(?:please )?(?:stop|cancel|abort|halt|kill)\b|^先?停(?!用)|[别不][^,]{1,3}了$/, act: STOP },
  { pattern: /\b(?:don't|dont|do not|never)\b|(?<![区分特识级类])别|不要|不许|不准/, act: FORBIDDING },
  {
    pattern: /^(?:separately|unrelated|new task|another task|in parallel|meanwhile)\b|^(?:另外|另一个|新任务|并行)/,
    act: DELEGATE,
  },
  { pattern: /^(?:can|could|would|will) you\b|^(?:能不能|能否|可以|帮我)/, act: SUPPLEMENT },
  {
    pattern: /^(?:what(?:'s| is| are) an? |what does .+ mean|how does|explain)|什么是|是什么|什么意思|区别/,
    act: QUESTION,
  },
  { pattern: /^(?:what|which|where|why|how|did|is|are|has|have)\b|[哪吗]|多少|多久|了没/, act: STATUS },
];

export interface Reading {
  act: Act;
  sure: boolean;
}

/** Reads a normalised remark by its wording alone. When nothing matches, the lean is the act that loses nothing. */
export function readPlainly(words: string, busy: boolean): Reading {
  const { act, sure = false } = PHRASINGS.find(({ pattern }) => pattern.test(words)) ?? { act: SUPPLEMENT };
  if (busy || act.kind === "question" || act.kind === "status") return { act, sure };
  return { act: DELEGATE, sure: false };
}
