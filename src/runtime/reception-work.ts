import type { Effect } from "../core/io.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Consultation } from "../protocol/events.ts";
import type { RemarkId } from "../protocol/ids.ts";
import { type Message, type ModelCallOptions, type ModelOutcome, withoutReasoning } from "../protocol/model.ts";
import { executorNamed } from "../state/queries.ts";
import type { Question } from "../state/room.ts";
import type { Host } from "./performer.ts";
import type { Ports } from "./ports.ts";
import { redact } from "./redact.ts";

const NO_MODEL: ModelOutcome = {
  ok: false,
  failure: { kind: "fatal", message: "Reception has no model in this room." },
};

/** Runs triage's and reception's requests, any number at once, and has each journalled. */
export class ReceptionWork {
  readonly #ports: Ports;
  readonly #host: Host;
  readonly #underway = new Map<RemarkId, AbortController>();

  constructor(ports: Ports, host: Host) {
    this.#ports = ports;
    this.#host = host;
  }

  hush(remark: RemarkId): void {
    this.#underway.get(remark)?.abort();
  }

  async consult({ remark, text, context }: Extract<Effect, { type: "consult" }>): Promise<void> {
    const { triage, models } = this.#ports;
    const { result: verdict, hushed } = await this.#within(remark, (signal) =>
      triage[models.decision ? "askQuestions" : "consult"](text, context, (request) =>
        this.#ask({ remark, purpose: "triage", request }, { signal }),
      ),
    );
    if (!hushed) this.#host.submit({ type: "verdict", remark, verdict });
  }

  async answer(question: Question): Promise<void> {
    const { remark } = question;
    const { snapshot, submit, show } = this.#host;
    // A stop or the room's closing may have overtaken it.
    if (!snapshot().state.answering.includes(remark)) return;
    const { hushed } = await this.#within(remark, (signal) =>
      this.#ports.reception.answer(question, {
        snapshot,
        signal,
        ask: (request, transcript) =>
          this.#ask(
            { remark, purpose: "answer", request, transcript },
            { signal, onText: (text) => show({ type: "reply-delta", remark, text }) },
          ),
        reply: (text, by) => {
          if (!signal.aborted) submit({ type: "reply", remark, text, by });
        },
      }),
    );
    if (!hushed) submit({ type: "answered", remark });
  }

  /**
   * A fault in triage or reception is reported, and must not leave the remark hanging. What was `hushed` is over for the
   * core, and the remark may since have been edited into a new one.
   */
  async #within<Result>(
    remark: RemarkId,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<{ result?: Result; hushed: boolean }> {
    this.hush(remark);
    const controller = new AbortController();
    this.#underway.set(remark, controller);
    try {
      return { result: await work(controller.signal), hushed: controller.signal.aborted };
    } catch (error) {
      this.#host.show({ type: "error", message: messageOf(error), id: remark });
      return { hushed: controller.signal.aborted };
    } finally {
      if (this.#underway.get(remark) === controller) this.#underway.delete(remark);
    }
  }

  async #ask(asked: Omit<Consultation, "outcome">, options: ModelCallOptions): Promise<ModelOutcome> {
    const { models, keys } = this.#ports;
    const { transcript } = asked;
    const model = asked.request.questions ? models.decision : models.reception;
    if (!model) return NO_MODEL;

    const request = redact(asked.request, keys);
    const before: Message[] = transcript
      ? executorNamed(this.#host.snapshot().state, transcript.executor)
          .history.slice(0, transcript.length)
          .map(withoutReasoning)
      : [];
    const outcome = await (transcript ? models.executor : model).complete(
      { ...request, messages: [...before, ...request.messages] },
      options,
    );
    this.#host.submit({ type: "consulted", consultation: { ...asked, request, outcome } });
    return outcome;
  }
}
