import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { EventOf, RoomEvent } from "../../protocol/events.ts";
import { MAIN, type RemarkId, type StepId } from "../../protocol/ids.ts";
import type { RoomState } from "../../state/room-state.ts";
import { narrate } from "../../views/narrate.ts";
import { receiptOf } from "../../views/receipt.ts";
import { type CallItem, evolveTranscript, type Item, type NoteItem, transcriptOf } from "../../views/transcript.ts";
import { describeCall, progressOf } from "./calls.ts";
import { fenced, literal } from "./markdown.ts";
import { Speech } from "./speech.ts";

/** The transcript, told as the updates from which an editor builds its thread. */
export class Thread {
  readonly #transcript = transcriptOf();
  readonly #speech = new Speech();
  readonly #shownCalls = new Set<StepId>();
  /** Remarks made while work ran. Any other's receipt would only say the obvious. */
  readonly #interjections = new Set<RemarkId>();
  #working = false;
  #lines = 0;

  call(step: StepId): CallItem | undefined {
    return this.#transcript.calls.get(step);
  }

  /** A live event. The editor has shown the user's own words already. */
  take(event: RoomEvent, state: RoomState): SessionUpdate[] {
    const items = evolveTranscript(this.#transcript, event);
    return [...this.#aside(event, state), ...items.flatMap((item) => this.#tell(item, event, state))];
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

  #aside(event: RoomEvent, state: RoomState): SessionUpdate[] {
    switch (event.type) {
      case "turn-started":
      case "idle":
        this.#working = event.type === "turn-started";
        return [];
      case "accepted":
        this.#speech.interrupt();
        if (this.#working) this.#interjections.add(event.remark);
        return [];
      case "receipt": {
        const remark = state.remarks.get(event.remark);
        const telling = remark?.verdict && remark.verdict.by !== "user" && event.holders.length > 0;
        if (!telling || !this.#interjections.has(remark.id)) return [];
        return this.#line(`_${literal(receiptOf(remark, state.settings.language))}_`);
      }
      case "guarded":
      case "request-failed":
        return this.#line(literal(narrate(event, state) ?? ""));
      default:
        return [];
    }
  }

  #tell(item: Item, event: RoomEvent, state: RoomState): SessionUpdate[] {
    const speech = this.#speech;
    switch (item.kind) {
      case "call": {
        const isNew = !this.#shownCalls.has(item.step);
        if (this.call(item.step)) this.#shownCalls.add(item.step);
        else this.#shownCalls.delete(item.step);
        if (!isNew) return [{ sessionUpdate: "tool_call_update", ...progressOf(item, state) }];
        speech.interrupt();
        return [{ sessionUpdate: "tool_call", ...describeCall(item, state) }];
      }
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

  #note({ about, executor, text }: NoteItem): SessionUpdate[] {
    // The end of the prompt says these of the first executor.
    if (executor === MAIN && (about === "finished" || about === "failed")) return [];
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
