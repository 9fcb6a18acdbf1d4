import * as z from "zod/mini";
import { act } from "../protocol/commands.ts";
import { fields } from "../protocol/fields.ts";
import { MAIN } from "../protocol/ids.ts";
import { type ModelRequest, textOf } from "../protocol/model.ts";
import type { Act, ExecutorContext, TriageContext, Verdict } from "../protocol/verdict.ts";
import { NO_USAGE } from "../state/usage.ts";
import { createTriage } from "../triage/index.ts";
import { callback, check, words } from "./check.ts";

export { UserError as PosyError } from "../protocol/errors.ts";
export type { Act, ActKind, Cue, StopScope, Verdict } from "../protocol/verdict.ts";

/** What one agent is doing. */
export interface Work {
  /** What it was asked to do. Leave it out while the agent is idle. */
  task?: string | null;
  /** The command or tool in flight, such as `npm test` or `Edit src/a.ts`. Leave it out while the model generates. */
  running?: string | null;
  /** Commands that run in the background. */
  background?: string[];
}

/** What was going on when the user spoke: one agent's work, or that of several by name. */
export type Context = (Work | { executors: (Work & { name: string })[] }) & {
  /** The last thing that the user was told. */
  lastReply?: string;
  /** The user's previous remark, if it is so recent that this one may finish or correct it. */
  lastRemark?: string;
};

/** A request for any chat model. */
export interface Prompt {
  system: string;
  messages: { role: "user" | "assistant"; content: string }[];
}

export interface Triage {
  /** What a remark means. It runs offline, in this thread. Unless the verdict is `sure`, its acts are only a lean. */
  read(text: string, context?: Context): Verdict;
  /** Puts a remark to a language model of yours. Undefined when the answer is no usable verdict. */
  consult(text: string, context: Context, ask: (prompt: Prompt) => PromiseLike<string>): Promise<Verdict | undefined>;
  /** From now on, reads this remark during this command as these acts. Nothing is stored. */
  learn(text: string, context: Context, acts: Act[]): void;
}

/** Loads the embedded model. It reads no settings, writes no files and contacts nobody. */
export async function loadTriage(): Promise<Triage> {
  const triage = createTriage();
  await triage.load();
  return {
    read: (text, context = {}) => triage.read(text, contextOf("read", text, context)),

    async consult(text, context, ask): Promise<Verdict | undefined> {
      check("consult: ask", callback, ask);
      return triage.consult(text, contextOf("consult", text, context), async (request) => {
        const answer = await ask(promptOf(request));
        check("consult: what ask returned", z.string(), answer);
        return { ok: true, message: { role: "assistant", parts: [{ type: "text", text: answer }] }, usage: NO_USAGE };
      });
    },

    learn(text, context, acts): void {
      check("learn: acts", z.array(act).check(z.minLength(1)), acts);
      triage.learn({ text, context: contextOf("learn", text, context), acts: structuredClone(acts) });
    },
  };
}

const work = {
  task: z.nullish(z.string()),
  running: z.nullish(z.string()),
  background: z.optional(z.array(z.string())),
};
const talk = { lastReply: z.optional(z.string()), lastRemark: z.optional(z.string()) };
const oneAgent = fields({ ...work, ...talk });
const several = fields({ executors: z.array(fields({ name: words, ...work })), ...talk });

function contextOf(method: string, text: string, context: Context): TriageContext {
  check(`${method}: text`, z.string(), text);
  check(`${method}: context`, "executors" in Object(context) ? several : oneAgent, context);
  const executors = "executors" in context ? context.executors : [{ ...context, name: MAIN }];
  return { executors: executors.map(executorOf), lastReply: context.lastReply, lastRemark: context.lastRemark };
}

function executorOf({ name, task, running, background }: Work & { name: string }): ExecutorContext {
  // An agent that runs something is not idle, whether or not its task was given.
  return { name, task: task || running || null, running: running || null, background };
}

function promptOf({ system, messages }: ModelRequest): Prompt {
  return {
    system,
    messages: messages.map((message) =>
      message.role === "assistant"
        ? { role: "assistant", content: textOf(message) }
        : { role: "user", content: message.text },
    ),
  };
}
