import { median } from "simple-statistics";
import type { Language } from "../../protocol/settings.ts";
import { ACT_KINDS, type ActKind } from "../../protocol/verdict.ts";
import { tokensOf } from "../../state/usage.ts";
import { nameTakings } from "../receipt.ts";
import { VIEW_WORDS } from "../words.ts";
import { durationOf } from "./axis.ts";
import { type Lane, RECEPTION_LANE, type RemarkStory, type Span, type Timeline, USER_LANE } from "./model.ts";
import { TIMELINE_WORDS } from "./words.ts";

export type RemarkTone = ActKind | "other";

/** What XML cannot hold, and the marks that reorder text so that a command reads as another. */
const ILLEGIBLE = /[^\P{Cc}\n\t\r]|[\u202a-\u202e\u2066-\u2069\ufffe\uffff]|\p{Cs}/gu;

export function legible(text: string): string {
  return text.replace(ILLEGIBLE, "\ufffd");
}

/** The remark's most forceful act gives it its colour. */
export function toneOf({ takenFor = [] }: RemarkStory): RemarkTone {
  return ACT_KINDS.find((kind) => takenFor.some((taking) => taking.kind === kind)) ?? "other";
}

export function nameVerdict({ takenFor, withdrawn }: RemarkStory, language: Language): string {
  if (withdrawn) return VIEW_WORDS[language].withdrawn;
  return takenFor ? nameTakings(takenFor, VIEW_WORDS[language]) : TIMELINE_WORDS[language].span.triage;
}

export function nameLane(id: string, language: Language): string {
  if (id === USER_LANE) return TIMELINE_WORDS[language].user;
  return id === RECEPTION_LANE ? VIEW_WORDS[language].reception : id;
}

export function nameOutcome({ end, outcome = "done" }: Span, language: Language): string {
  if (end === undefined) return TIMELINE_WORDS[language].running;
  return outcome === "stopped" ? TIMELINE_WORDS[language].stopped : VIEW_WORDS[language].outcome[outcome];
}

/** Events of one transition share a time, so 0 is no measurement: it says that nothing was waited for. */
export function nameDelay(ms: number | undefined, language: Language): string {
  return ms === undefined ? "–" : ms === 0 ? TIMELINE_WORDS[language].atOnce : durationOf(ms);
}

/** Each subagent follows the executor that it works for. */
export function lanesInOrder(lanes: readonly Lane[]): Lane[] {
  const ordered = new Set<Lane>();
  const visit = (lane: Lane): void => {
    if (ordered.has(lane)) return;
    ordered.add(lane);
    for (const other of lanes) if (other.parent === lane.id) visit(other);
  };
  for (const lane of lanes) visit(lane);
  return [...ordered];
}

export function roomFigures(timeline: Timeline, language: Language): { name: string; value: string; note?: string }[] {
  const words = TIMELINE_WORDS[language];
  const { usage, workingMs, longestSilenceMs, discardedMs } = timeline.figures;
  const interjections = timeline.remarks.filter(({ context }) => context?.executors.some(({ task }) => task !== null));
  const effects = interjections.flatMap(({ figures }) => figures.effectMs ?? []);
  const [executor, reception] = [tokensOf(usage.executor), tokensOf(usage.reception)];
  const share = reception === 0 ? "" : ` (${Math.round((100 * reception) / (executor + reception))}%)`;
  const count = new Intl.NumberFormat(language, { notation: "compact", maximumSignificantDigits: 3 }).format;
  return [
    { name: words.working, value: durationOf(workingMs) },
    {
      name: words.medianEffect,
      value: nameDelay(effects.length > 0 ? median(effects) : undefined, language),
      note: words.effectNote,
    },
    { name: words.workDiscarded, value: durationOf(discardedMs) },
    { name: words.longestSilence, value: durationOf(longestSilenceMs), note: words.silenceNote },
    { name: words.executorTokens, value: count(executor) },
    { name: words.receptionTokens, value: count(reception) + share },
  ];
}
