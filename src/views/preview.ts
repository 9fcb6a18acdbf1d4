import type { Taking } from "../protocol/events.ts";
import type { Language } from "../protocol/settings.ts";
import { isBusy } from "../state/queries.ts";
import type { Preview } from "../state/room.ts";
import type { RoomState } from "../state/room-state.ts";
import { nameTakings } from "./receipt.ts";
import { VIEW_WORDS } from "./words.ts";

const en = {
  starts: (name: string): string => `${name} starts on it`,
  answers: (name: string): string => `answers ${name}`,
  joins: (name: string): string => `${name} reads it after this step`,
  waits: (name: string): string => `waits until ${name} is done`,
  turns: (name: string): string => `${name} drops this step and reads it now`,
  forbids: (name: string): string => `${name} reads it before changing anything`,
  beside: "another executor takes it",
  reception: "reception answers",
  probably: (taking: string): string => `probably ${taking}; reception will decide`,
};

const zh: typeof en = {
  starts: (name) => `交给 ${name} 去做`,
  answers: (name) => `回答 ${name}`,
  joins: (name) => `${name} 这一步之后读到`,
  waits: (name) => `等 ${name} 做完再说`,
  turns: (name) => `${name} 放下这一步，马上读`,
  forbids: (name) => `${name} 动手之前先读到`,
  beside: "另派一个执行者",
  reception: "由接待回答",
  probably: (taking) => `像是${taking}，由接待再判断`,
};

const WORDS: Record<Language, typeof en> = { en, zh };

/** What saying a draft would do, in a few words: "supplement: main reads it after this step". */
export function describePreview({ takenFor, sure, executor: name, parallel }: Preview, state: RoomState): string {
  const { language } = state.settings;
  const words = WORDS[language];
  const taken = nameTakings(takenFor, VIEW_WORDS[language]);
  if (!sure) return words.probably(taken);

  const executor = state.executors.get(name);
  const order = takenFor.find(isOrder);
  const colon = language === "zh" ? "：" : ": ";
  if (!order)
    return takenFor.some(({ kind }) => kind === "question" || kind === "status")
      ? taken + colon + words.reception
      : taken;
  if (executor?.question && order.kind === "supplement") return words.answers(name);
  if (!executor || !isBusy(executor)) return words.starts(name);
  return taken + colon + (parallel ? words.beside : words[effectOf(order)](name));
}

function isOrder({ kind }: Taking): boolean {
  return kind === "redirect" || kind === "supplement" || kind === "delegate";
}

function effectOf(order: Taking): "turns" | "waits" | "forbids" | "joins" {
  if (order.kind === "redirect") return "turns";
  if (order.kind !== "supplement") return "waits";
  return order.forbidding ? "forbids" : order.afterwards ? "waits" : "joins";
}
