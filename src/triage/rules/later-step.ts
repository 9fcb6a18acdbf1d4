import type { TriageContext } from "../../protocol/verdict.ts";
import { normalise, readablePart, termsOf } from "../text.ts";

const BARE_PROHIBITION = [
  /^(?:(?:please|but|just|and|oh|ok),? )*(?:don'?t|do not|never) (?:git |npm )?([a-z]+)(?: (?:it|that|this|anything|yet|though|please))*[ .!]*$/,
  /^(?:但是?|不过)?先?(?:别|不要|不许) ?(?:git |npm )?([a-z]+|推送?|提交|部署|发布|合并) ?(?:上去|代码)?[了啊哈]?[ .!。]*$/,
];
const COMMANDS: Record<string, string> = {
  推: "push",
  推送: "push",
  提交: "commit",
  部署: "deploy",
  发布: "publish",
  合并: "merge",
};
/** What follows one of these is already running. */
const INSTANT = /^ ?(?:cd|export|git add) /;

/** Whether a remark only rules out a later part of the running command, as "don't push" does of `npm test && git push`. */
export function forbidsLaterStep(words: string, { executors }: TriageContext): boolean {
  const verb = BARE_PROHIBITION.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
  if (!verb) return false;
  return executors.some(({ running }) => {
    const parts = normalise(readablePart(running ?? ""))
      .split(/&&|;/)
      .filter((part) => !INSTANT.test(part));
    return parts.findIndex((part) => termsOf(part).includes(COMMANDS[verb] ?? verb)) > 0;
  });
}
