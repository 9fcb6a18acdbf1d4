import type { RoomEvent } from "../protocol/events.ts";
import { textOf } from "../protocol/model.ts";
import { headline } from "../protocol/text.ts";
import { remarkWithId } from "../state/queries.ts";
import type { RoomState } from "../state/room-state.ts";
import { receiptOf } from "./receipt.ts";
import { lastLines } from "./status.ts";
import { reasonOf, VIEW_WORDS } from "./words.ts";

const TITLE_CHARACTERS = 200;
const RESULT_LINES = 3;

/** An event as plain text for a log or a pipe, or undefined if it is not worth a line. */
export function narrate(event: RoomEvent, state: RoomState): string | undefined {
  const { language } = state.settings;
  const words = VIEW_WORDS[language];
  const receipt = (id: string): string => `  [${id}] ${receiptOf(remarkWithId(state, id), state)}`;

  switch (event.type) {
    case "triaged":
      return state.pending.includes(event.remark) ? receipt(event.remark) : undefined;
    case "receipt":
      return event.takenFor[0]?.kind === "command" ? undefined : receipt(event.remark);
    case "delivered":
      // A remark that is read as it is routed has that on its receipt already.
      return (
        event.entries
          .filter((id) => (state.remarks.get(id)?.routedAt ?? event.at) < event.at)
          .map(receipt)
          .join("\n") || undefined
      );
    case "reply":
      return `${words.reception}: ${event.text}`;
    case "announced":
      return `${words.reception}: ${event.text}`;
    case "responded":
      return textOf(event.message).trim() === "" ? undefined : `${event.executor}: ${textOf(event.message)}`;
    case "asked":
      return state.executors.get(event.executor)?.turn ? `${event.executor}: ${event.question}` : undefined;
    case "call-started":
      return `${event.executor} ▸ ${headline(event.title, TITLE_CHARACTERS)}`;
    case "call-ended": {
      const tail = event.outcome === "failed" || event.outcome === "denied" ? lastLines(event.text, RESULT_LINES) : [];
      const lines = [
        `${event.executor} ◂ ${words.outcome[event.outcome]}: ${headline(event.title, TITLE_CHARACTERS)}`,
        ...tail.map((line) => `  │ ${headline(line, TITLE_CHARACTERS)}`),
      ];
      return lines.join("\n");
    }
    case "approval-asked": {
      const { step, consent } = event;
      const always = consent.grants.length > 0 ? `, /always ${step} (${words.always(consent.grants)})` : "";
      return [
        words.approval(event.title, reasonOf(consent, state.settings.language)),
        ...(consent.preview ? [consent.preview] : []),
        `  /allow ${step}, /deny ${step}${always}`,
      ].join("\n");
    }
    case "guarded":
      return `${words.reception}: ${words.guarded(Math.floor(event.progress * 100))}`;
    case "request-failed":
      return event.retryAt === undefined
        ? undefined
        : `${event.executor}: ${words.retry(Math.ceil((event.retryAt - event.at) / 1000), event.failure.message)}`;
    case "pulse":
      return `  … ${event.text}`;
    case "error":
      return `posy: ${event.message}`;
    default:
      return undefined;
  }
}
