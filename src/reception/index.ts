import { messageOf } from "../protocol/errors.ts";
import type { Consultation } from "../protocol/events.ts";
import { callsOf, type Message, type ToolCall, textOf } from "../protocol/model.ts";
import { neutralise } from "../protocol/text.ts";
import type { Tool } from "../protocol/tool.ts";
import { remarkWithId } from "../state/queries.ts";
import type { Desk, Question, Reception } from "../state/room.ts";
import type { Executor } from "../state/room-state.ts";
import { statusLine, statusReport } from "../views/status.ts";
import { conversationFor, RECEPTION_PROMPT } from "./prompt.ts";

const MOST_ROUNDS = 8;

/** `tools` are the read-only file tools. Reception is never given one that could change anything. */
export function createReception(tools: Tool[]): Reception {
  return {
    pulse: statusLine,

    async answer(question: Question, desk: Desk): Promise<void> {
      const snapshot = desk.snapshot();
      const { state } = snapshot;
      const { scene } = remarkWithId(state, question.remark);
      const subject = state.executors.get(question.target ?? scene.focus);
      if (question.status) desk.reply(statusReport(snapshot, question.target), "room");
      if (!question.needsModel) return;

      // An idle executor's model and transcript are free, and give the best answer there is.
      const transcript =
        subject && !subject.turn && !subject.agent
          ? { executor: subject.name, length: subject.history.length }
          : undefined;
      await converse(question, desk, tools, subject, transcript);
    },
  };
}

async function converse(
  question: Question,
  desk: Desk,
  tools: Tool[],
  subject: Executor | undefined,
  transcript: Consultation["transcript"],
): Promise<void> {
  const messages = conversationFor(question, desk.snapshot(), subject, transcript === undefined);
  for (let round = 1; ; round++) {
    const outcome = await desk.ask(
      { system: RECEPTION_PROMPT, tools: tools.map(({ spec }) => spec), messages: [...messages], quick: !transcript },
      transcript,
    );
    if (desk.signal.aborted) return;
    if (!outcome.ok) {
      // The executor may be idle just because its model is failing.
      if (transcript) await converse(question, desk, tools, subject, undefined);
      else desk.reply(outcome.failure.message, "room");
      return;
    }

    const calls = callsOf(outcome.message);
    const text = textOf(outcome.message).trim();
    if (calls.length === 0 && text !== "") return desk.reply(text, "model");
    // A preamble is no answer, so live state stands in for a model that never gets to one.
    if (calls.length === 0 || round === MOST_ROUNDS)
      return desk.reply(statusReport(desk.snapshot(), question.target), "room");

    messages.push(
      outcome.message,
      ...(await Promise.all(calls.map((call) => look(call, tools, desk, subject?.workspace)))),
    );
    if (round === MOST_ROUNDS - 1) messages.push({ role: "user", text: "Answer now, from what you have found." });
  }
}

async function look(call: ToolCall, tools: Tool[], desk: Desk, place?: string): Promise<Message> {
  const result = (text: string, failed = true): Message => ({
    role: "tool",
    callId: call.id,
    tool: call.tool,
    text: neutralise(text),
    failed,
  });
  const { opening, settings } = desk.snapshot().state;
  const workspace = place ?? opening?.workspace ?? "";
  const tool = tools.find(({ spec }) => spec.name === call.tool);
  if (!tool?.run) return result(`Reception has no tool "${call.tool}": it can only read and search.`);
  try {
    const { consent } = await tool.inspect(call.args, workspace);
    if (consent && settings.approve !== "all")
      return result(`Refused: this ${consent.reason}, which reception cannot ask leave for.`);
    const ignore = (): void => {};
    const { text, failed = false } = await tool.run(call.args, {
      step: call.id,
      workspace,
      signal: desk.signal,
      onFreeze: ignore,
      output: ignore,
      progress: ignore,
    });
    return result(text, failed);
  } catch (error) {
    return result(messageOf(error));
  }
}
