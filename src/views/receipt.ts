import type { Taking } from "../protocol/events.ts";
import type { Language } from "../protocol/settings.ts";
import type { Remark } from "../state/room-state.ts";
import { VIEW_WORDS, type ViewWords } from "./words.ts";

/** What Posy took a remark for, who has it and whether it has been read: "redirect → main · read". */
export function receiptOf(remark: Remark, language: Language): string {
  const words = VIEW_WORDS[language];
  const { takenFor, holders, readBy } = remark;
  if (remark.withdrawn) return readBy.length > 0 ? `${words.withdrawn} · ${words.hadRead(readBy)}` : words.withdrawn;
  if (!takenFor) return `${words.judging}…`;

  const taken = `${[...new Set(takenFor.map((taking) => nameTaking(taking, words)))].join(" + ")}${remark.doubtful ? ` (${words.doubtful})` : ""}`;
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

export function nameTaking(taking: Taking, words: ViewWords): string {
  if (taking.kind === "stop") return words.scope[taking.scope ?? "session"];
  if (taking.kind === "supplement" && taking.forbidding) return words.forbidding;
  return taking.kind === "supplement" && taking.afterwards ? words.afterwards : words.taking[taking.kind];
}
