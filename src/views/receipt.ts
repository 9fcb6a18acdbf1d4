import type { Taking } from "../protocol/events.ts";
import { isBusy } from "../state/queries.ts";
import type { Remark, RoomState } from "../state/room-state.ts";
import { VIEW_WORDS, type ViewWords } from "./words.ts";

/** What Posy took a remark for, who has it and whether it has been read: "redirect → main · read". */
export function receiptOf(remark: Remark, state: RoomState): string {
  const words = VIEW_WORDS[state.settings.language];
  const { takenFor, holders, readBy } = remark;
  if (remark.withdrawn) return readBy.length > 0 ? `${words.withdrawn} · ${words.hadRead(readBy)}` : words.withdrawn;
  if (!takenFor) return meanwhile(remark, state, words);

  const taken = `${nameTakings(takenFor, words)}${remark.doubtful ? ` (${words.doubtful})` : ""}`;
  const way = remark.way ? ` · ${words.way[remark.way]}` : "";
  if (holders.length > 0)
    return `${taken} → ${holders.join(", ")}${way} · ${holders.every((name) => readBy.includes(name)) ? words.read : words.unread}`;
  const [first] = takenFor;
  const listener =
    first?.kind === "stop"
      ? first.target
      : first?.kind === "question" || first?.kind === "status"
        ? words.reception
        : undefined;
  return listener ? `${taken} → ${listener}` : taken;
}

/** Until a verdict is applied: what Posy leans to, and what it holds back. */
function meanwhile({ verdict, doubtUntil }: Remark, { calls, executors }: RoomState, words: ViewWords): string {
  if (!verdict || doubtUntil === undefined) return words.behindDoubt;
  const lean = `${words.probably(nameTakings(verdict.acts, words))}…`;
  if ([...calls.values()].some(({ frozenAt }) => frozenAt !== undefined)) return `${lean} · ${words.workFrozen}`;
  return [...executors.values()].some(isBusy) ? `${lean} · ${words.changesHeld}` : lean;
}

export function nameTakings(takings: Taking[], words: ViewWords): string {
  return [...new Set(takings.map((taking) => nameTaking(taking, words)))].join(" + ");
}

export function nameTaking(taking: Taking, words: ViewWords): string {
  if (taking.kind === "stop") return words.scope[taking.scope ?? "session"];
  if (taking.kind === "supplement" && taking.forbidding) return words.forbidding;
  return taking.kind === "supplement" && taking.afterwards ? words.afterwards : words.taking[taking.kind];
}
