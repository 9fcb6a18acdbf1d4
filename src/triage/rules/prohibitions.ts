import type { TriageContext } from "../../protocol/verdict.ts";
import { normalise, readablePart, termsOf } from "../text.ts";

const DO_NOT = "^(?:(?:please|but|just|and|oh|ok),? )*(?:don'?t|do not|never) ";
const DO_NOT_ZH = "^(?:但是?|不过)?(?:先|暂时|千万)?(?:别|不要|不许) ?";
const FILE = String.raw`([\w./-]*\w[./]\w+)`;

/** Each captures the one action or file that a remark rules out. */
const BARE_PROHIBITIONS = [
  `${DO_NOT}(?:git |npm )?([a-z]+)(?: (?:it|that|this|anything|yet|though|please))*[ .!]*$`,
  `${DO_NOT_ZH}(?:git |npm )?([a-z]+|推送?|提交|部署|发布|合并) ?(?:上去|代码)?[了啊哈]?[ .!。]*$`,
  `${DO_NOT}(?:touch|change|edit|modify) (?:the )?${FILE}[ .!]*$`,
  `${DO_NOT_ZH}(?:动|碰|改|修改) ?${FILE} ?[啊哈]?[ .!。]*$`,
].map((source) => new RegExp(source));

const COMMANDS: Record<string, string> = {
  推: "push",
  推送: "push",
  提交: "commit",
  部署: "deploy",
  发布: "publish",
  合并: "merge",
};
/** A command that does one of these, or changes a file, says so. One that deploys may be called anything. */
const ALWAYS_NAMED = /^(?:push|commit|推送?)$|[./]/;
/** What follows one of these is already running. */
const INSTANT = /^ ?(?:cd|export|git add) /;

/**
 * Whether a remark only rules out something that has not begun, as "don't push" does during `npm test && git push`.
 * During `git push` itself, the same words may mean stop.
 */
export function forbidsWhatHasNotBegun(words: string, { executors }: TriageContext): boolean {
  const word = BARE_PROHIBITIONS.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
  if (!word) return false;
  const action = COMMANDS[word] ?? word;
  const names = (part: string): boolean => termsOf(action).every((term) => termsOf(part).includes(term));
  return executors.some(({ task, running }) => {
    const parts = normalise(readablePart(running ?? "")).split(/&&|;/);
    const at = parts.filter((part) => !INSTANT.test(part)).findIndex(names);
    return at > 0 || (at < 0 && task !== null && ALWAYS_NAMED.test(word));
  });
}
