import { setTimeout as sleep } from "node:timers/promises";
import {
  type AssistantPart,
  callsOf,
  type Message,
  type Model,
  type ModelOutcome,
  type ModelRequest,
  type ToolCall,
} from "../../protocol/model.ts";
import { headline, REMINDER_TAG } from "../../protocol/text.ts";
import { NO_USAGE } from "../../state/usage.ts";

const THINKING_MS = 300;
const SLOW_BUILD = "node build.mjs";
const FAST_BUILD = "node build.mjs --fast";
const TESTS = "node test.mjs";
const USER_BLOCK = new RegExp(`<${REMINDER_TAG} from="user">[^]*?\\n\\n([^]*?)\\n</${REMINDER_TAG}>`, "g");

interface Move {
  text: string;
  call?: Pick<ToolCall, "tool" | "args">;
}

/**
 * Stands in for a model in the practice room. It understands nothing: it builds and then tests, quotes what it is told,
 * and takes the fast build once the slow one has been cut short. It never runs anything that the user typed.
 */
export function scriptedModel(): Model {
  return {
    name: "scripted",
    contextWindow: 1_000_000,
    async complete(request, { signal, onText }): Promise<ModelOutcome> {
      await sleep(THINKING_MS, undefined, { signal }).catch(() => {});
      if (signal.aborted) return { ok: false, failure: { kind: "fatal", message: "Cancelled." } };
      const { text, call } = nextMove(request);
      onText?.(text);
      const calls: AssistantPart[] = call ? [{ type: "call", id: `call-${request.messages.length}`, ...call }] : [];
      return { ok: true, message: { role: "assistant", parts: [{ type: "text", text }, ...calls] }, usage: NO_USAGE };
    },
  };
}

function nextMove({ messages, tools }: ModelRequest): Move {
  const chinese = messages.some((message) => message.role === "user" && /\p{Script=Han}/u.test(message.text));
  const say = (en: string, zh: string): string => (chinese ? `（脚本）${zh}` : `(scripted) ${en}`);
  if (!tools.some(({ name }) => name === "bash"))
    return {
      text: say(
        "A real model would answer that here, without disturbing the work.",
        "换成真模型，这里就会回答你，而且不打扰正在干的活。",
      ),
    };

  const lastAnswer = messages.findLastIndex(({ role }) => role === "assistant");
  const news = messages.slice(lastAnswer + 1);
  const heard = news
    .flatMap(remarksIn)
    .map((remark) => `“${headline(remark, 60)}”`)
    .join(" ");
  const step = (en: string, zh: string, call?: Move["call"]): Move => ({
    text: heard ? say(`I have read ${heard}. ${en}`, `读到了 ${heard}。${zh}`) : say(en, zh),
    call,
  });
  const run = (command: unknown): Move["call"] => ({ tool: "bash", args: { command } });

  const calls = messages.flatMap((message) => (message.role === "assistant" ? callsOf(message) : []));
  const [last, ran] = [calls.at(-1), calls.findLast(({ tool }) => tool === "bash")?.args.command];
  const told = (words: string): boolean =>
    news.some((message) => message.role === "user" && message.text.includes(words));
  const isNewTask = news.some((message) => message.role === "user" && !message.text.startsWith(`<${REMINDER_TAG}`));
  const result = news.find((message) => message.role === "tool");
  if (ran !== undefined && told("unfinished task")) return step("Taking it up again.", "接着做。", run(ran));
  if (!last || !result || isNewTask) return step("Building.", "开始构建。", run(SLOW_BUILD));

  const job =
    /job (\w+)\.? (It )?is still running/i.exec(result.text)?.[1] ?? (result.failed ? last.args.job : undefined);
  if (last.tool === "job_wait" && job !== undefined && told("broke in"))
    return step("Ending the job.", "先结束后台任务。", { tool: "job_kill", args: { job } });
  if (job !== undefined && !result.failed)
    return step("The command goes on.", "命令照常在跑。", { tool: "job_wait", args: { job, seconds: 600 } });
  const cutShort = result.failed || last.tool === "job_kill";
  if (ran === TESTS)
    return cutShort ? step("I will leave the tests there.", "测试就跑到这里。") : step("That is all.", "就这些。");
  return cutShort
    ? step("Taking the fast build.", "改用快速构建。", run(FAST_BUILD))
    : step("Now the tests.", "接着跑测试。", run(TESTS));
}

function remarksIn(message: Message): string[] {
  return message.role === "user" ? [...message.text.matchAll(USER_BLOCK)].map(([, words = ""]) => words) : [];
}
