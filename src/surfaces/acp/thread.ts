import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { EventOf, RoomEvent } from "../../protocol/events.ts";
import { MAIN, type StepId } from "../../protocol/ids.ts";
import type { RoomState } from "../../state/room-state.ts";
import { narrate } from "../../views/narrate.ts";
import { type CallItem, evolveTranscript, type Item, type NoteItem, transcriptOf } from "../../views/transcript.ts";
import { describeCall, progressOf } from "./calls.ts";
import { fenced, literal } from "./markdown.ts";
import { Receipts } from "./receipts.ts";
import { Shells } from "./shells.ts";
import { Speech } from "./speech.ts";
import { Terminals } from "./terminals.ts";

/** How an editor is to be shown things. */
export interface Manner {
  /** Its prompts do not wait for the work. */
  detached: boolean;
  /** It asked for commands' output as terminals. */
  wantsTerminals: boolean;
}

/** The transcript, told as the updates from which an editor builds its thread. */
export class Thread {
  readonly #transcript = transcriptOf();
  readonly #speech = new Speech();
  readonly #shownCalls = new Set<StepId>();
  readonly #receipts = new Receipts();
  readonly #shells = new Shells();
  #previous: RoomEvent["type"] | undefined;
  #lines = 0;
  readonly #detached: boolean;
  readonly #terminals: Terminals | undefined;

  constructor({ detached, wantsTerminals }: Manner) {
    this.#terminals = wantsTerminals ? new Terminals() : undefined;
    this.#detached = detached;
  }

  call(step: StepId): CallItem | undefined {
    return this.#transcript.calls.get(step);
  }

  /** A live event. The editor has shown the user's own words already. */
  take(event: RoomEvent, state: RoomState): SessionUpdate[] {
    const items = evolveTranscript(this.#transcript, event);
    const receipts = this.#receipts.take(event, state);
    if (event.type === "accepted" || receipts[0]?.sessionUpdate === "tool_call") this.#speech.interrupt();
    const isDelay = event.type === "guarded" || event.type === "request-failed";
    const told = isDelay ? this.#line(literal(narrate(event, state) ?? "")) : [];
    const shell = this.#shells.take(event);
    const shown = shell
      ? this.#shell(shell, items, event, state)
      : items.flatMap((item) => this.#tell(item, event, state));
    const updates = [...receipts, ...told, ...shown];
    this.#previous = event.type;
    return updates;
  }

  /** An event of an earlier opening, with the state just after it. */
  recall(event: RoomEvent, state: RoomState): SessionUpdate[] {
    const updates = this.take(event, state);
    if (event.type !== "accepted") return updates;
    const user = { sessionUpdate: "user_message_chunk", messageId: `remark:${event.remark}` } as const;
    return [
      { ...user, content: { type: "text", text: event.text } },
      ...(event.images ?? []).map(({ data, mediaType }) => ({
        ...user,
        content: { type: "image" as const, data, mimeType: mediaType },
      })),
    ];
  }

  #tell(item: Item, event: RoomEvent, state: RoomState): SessionUpdate[] {
    const speech = this.#speech;
    switch (item.kind) {
      case "call":
        return [this.#call(item, this.call(item.step) !== undefined, state)];
      case "prose": {
        const id = `prose:${item.index}`;
        const heading = item.executor === MAIN ? "" : `**${literal(item.executor)}:**\n`;
        if (item.state !== "streaming") return speech.finish(id, heading, item.text);
        return event.type === "delta" ? speech.stream(id, heading, event.text, item.text) : [];
      }
      case "remark": {
        const id = `answer:${item.index}:${item.answers.length - (event.type === "reply" ? 1 : 0)}`;
        if (event.type === "reply-delta") return speech.stream(id, "", event.text, item.answering ?? "");
        if (event.type === "reply") return speech.finish(id, "", wordsOf(event));
        return event.type === "answered" ? speech.finish(id, "", "") : [];
      }
      case "note":
        return this.#note(item);
    }
  }

  #call(item: CallItem, goesOn: boolean, state: RoomState): SessionUpdate {
    const isNew = !this.#shownCalls.has(item.step);
    if (goesOn) this.#shownCalls.add(item.step);
    else this.#shownCalls.delete(item.step);
    if (isNew) this.#speech.interrupt();
    const update = isNew
      ? { sessionUpdate: "tool_call" as const, ...describeCall(item, state) }
      : { sessionUpdate: "tool_call_update" as const, ...progressOf(item, state) };
    return this.#terminals?.fill(update, item) ?? update;
  }

  /** An editor folds a finished call away, unless it is a terminal. So elsewhere the output ends up as a message. */
  #shell(call: CallItem, items: Item[], event: RoomEvent, state: RoomState): SessionUpdate[] {
    const goesOn = call.state === "running";
    if (goesOn || this.#terminals) return [this.#call(call, goesOn, state)];
    return [
      this.#call({ ...call, text: "" }, false, state),
      ...items.flatMap((item) => this.#tell(item, event, state)),
    ];
  }

  #note({ about, executor, text }: NoteItem): SessionUpdate[] {
    // The end of the prompt says as much: that the first executor has finished or asked, or that a cancel is through.
    const isOver = about === "finished" || (about === "needs-you" && this.#previous === "asked");
    const isImplied = (executor === MAIN && isOver) || (about === "news" && this.#previous === "stopped");
    if (isImplied && !this.#detached) return [];
    return this.#line(about === "question" ? text : about === "taken-up" ? `> ${literal(text)}` : literal(text));
  }

  #line(text: string): SessionUpdate[] {
    return this.#speech.say(`line:${++this.#lines}`, text);
  }
}

function wordsOf({ text, by, format }: EventOf<"reply">): string {
  if (format) return fenced(text, format === "diff" ? "diff" : "");
  return by === "model" ? text : literal(text);
}
